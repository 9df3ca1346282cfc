package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.LauncherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * A flow definition with one parameter context.
 *
 * @param version changes whenever the file does
 */
public record Template(JsonNode definition, String version) {
    public static Template read(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        CRC32 checksum = new CRC32();
        checksum.update(content);
        return new Template(NiFiClient.JSON.readTree(content), Long.toHexString(checksum.getValue()));
    }

    public String name() {
        return definition.at("/flowContents/name").asText();
    }

    /** Every parameter with its default, which is empty where there is none. */
    public Map<String, String> defaults() {
        Map<String, String> defaults = new LinkedHashMap<>();
        for (JsonNode parameter :
                definition.path("parameterContexts").path(contextName()).path("parameters")) {
            defaults.put(
                    parameter.path("name").asText(), parameter.path("value").asText(""));
        }
        return defaults;
    }

    /** The parameter that a typed name means, whatever its case and spaces. */
    public String parameterNamed(String typed) {
        return defaults().keySet().stream()
                .filter(name -> fold(name).equals(fold(typed)))
                .findFirst()
                .orElseThrow(() -> new LauncherException("The flow '%s' has no parameter '%s'. It has: %s"
                        .formatted(
                                name(),
                                typed.strip(),
                                String.join(", ", defaults().keySet()))));
    }

    String contextName() {
        return definition.at("/flowContents/parameterContextName").asText();
    }

    private static String fold(String name) {
        return name.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
    }
}
