package io.tablediff.launcher.nifi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.LauncherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * A flow definition with one parameter context.
 *
 * @param version changes whenever the definition does
 */
public record Template(JsonNode definition, String version) {
    public static Template read(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        return new Template(NiFiClient.JSON.readTree(content), checksum(content));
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
        return findParameter(typed)
                .orElseThrow(() -> new LauncherException("The flow '%s' has no parameter '%s'. It has: %s"
                        .formatted(
                                name(),
                                typed.strip(),
                                String.join(", ", defaults().keySet()))));
    }

    public Optional<String> findParameter(String typed) {
        return defaults().keySet().stream()
                .filter(name -> fold(name).equals(fold(typed)))
                .findFirst();
    }

    public boolean hasProcessor(String name) {
        return definition
                .at("/flowContents/processors")
                .valueStream()
                .anyMatch(processor -> processor.path("name").asText().equals(name));
    }

    /** A copy in which a processor or a service has this property. */
    public Template withProperty(String component, String property, String value) {
        JsonNode copy = definition.deepCopy();
        for (String kind : List.of("processors", "controllerServices")) {
            copy.path("flowContents")
                    .path(kind)
                    .valueStream()
                    .filter(each -> each.path("name").asText().equals(component))
                    .forEach(each -> each.withObjectProperty("properties").put(property, value));
        }
        return derived(copy, component + property + value);
    }

    /** A copy with one more parameter, whose value NiFi encrypts and never shows. */
    public Template withSensitiveParameter(String name) {
        JsonNode copy = definition.deepCopy();
        copy.path("parameterContexts")
                .path(contextName())
                .withArrayProperty("parameters")
                .addObject()
                .put("name", name)
                .put("description", "Set by the launcher.")
                .put("sensitive", true);
        return derived(copy, name);
    }

    /** To NiFi, a connection whose source has changed is another connection. */
    boolean hasConnection(String identifier, String sourceIdentifier) {
        return definition
                .at("/flowContents/connections")
                .valueStream()
                .anyMatch(connection -> connection.path("identifier").asText().equals(identifier)
                        && connection.at("/source/id").asText().equals(sourceIdentifier));
    }

    private Template derived(JsonNode changed, String change) {
        return new Template(changed, checksum((version + change).getBytes(UTF_8)));
    }

    private static String checksum(byte[] content) {
        CRC32 checksum = new CRC32();
        checksum.update(content);
        return Long.toHexString(checksum.getValue());
    }

    private String contextName() {
        return definition.at("/flowContents/parameterContextName").asText();
    }

    private static String fold(String name) {
        return name.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
    }
}
