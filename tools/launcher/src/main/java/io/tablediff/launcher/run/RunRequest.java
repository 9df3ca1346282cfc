package io.tablediff.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.nifi.Template;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What to run, checked as far as is possible without a NiFi.
 *
 * @param parameters the template's parameters that do not keep their default
 */
public record RunRequest(Template template, Database source, Database target, Map<String, String> parameters) {
    private static final List<String> SIDES = List.of("Source", "Target");

    /** Each setting is Name=value, where the name is one of the template's parameters. */
    public static RunRequest of(
            Template template, Database source, Database target, Drivers drivers, List<String> settings)
            throws IOException {
        Map<String, String> parameters = new HashMap<>();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2) {
                throw new LauncherException("A setting has the form Name=value, which '" + setting + "' has not");
            }
            String name = template.parameterNamed(parts[0]);
            if (name.matches("(Output|Input) Directory|(Source|Target) (URL|User|Password)")) {
                throw new LauncherException("The launcher sets " + name + " itself, from its arguments and"
                        + " the variables TABLEDIFF_SOURCE_USER, TABLEDIFF_SOURCE_PASSWORD and their TARGET twins");
            }
            String value = parts[1].strip();
            parameters.put(name, isSwitch(template, name) ? value.toLowerCase(Locale.ROOT) : value);
        }
        Template withSecrets = template;
        for (String side : SIDES) {
            Database database = side.equals("Source") ? source : target;
            parameters.put(side + " URL", literal(database.url()));
            parameters.put(side + " User", literal(database.user()));
            parameters.put(side + " Password", literal(database.password()));
            for (Map.Entry<String, String> secret : database.secrets().entrySet()) {
                // NiFi's pool hands such a property to the driver without the prefix, and evaluates nothing in it.
                String parameter = side + " Secret " + secret.getKey();
                withSecrets = withSecrets
                        .withSensitiveParameter(parameter)
                        .withProperty(
                                side + " Connection Pool", "SENSITIVE." + secret.getKey(), "#{" + parameter + "}");
                parameters.put(parameter, secret.getValue());
            }
            if (!parameters.containsKey(side + " Driver Class")) {
                Drivers.Choice driver = drivers.forUrl(database.url());
                parameters.put(side + " Driver Class", driver.className());
                parameters.putIfAbsent(side + " Driver Location", literal(driver.location()));
            }
        }
        return new RunRequest(withSecrets, source, target, Map.copyOf(parameters));
    }

    /** Whether the flow can write rows. */
    public boolean writes() {
        return template.hasProcessor(Run.APPLIER);
    }

    public Secrets secrets() {
        return new Secrets(Stream.of(source, target)
                .flatMap(
                        database -> Stream.concat(Stream.of(database.password()), database.secrets().values().stream()))
                .toList());
    }

    @Override
    public String toString() {
        return template.name() + " from " + source + " to " + target;
    }

    /** Keeps Expression Language from acting on a text. Its own escapes depend on what surrounds them; this does not. */
    static String literal(String text) {
        if (!text.contains("${") && !text.contains("#{")) {
            return text;
        }
        return "${literal('" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "'):base64Decode()}";
    }

    private static boolean isSwitch(Template template, String name) {
        return template.defaults().getOrDefault(name, "").matches("true|false");
    }
}
