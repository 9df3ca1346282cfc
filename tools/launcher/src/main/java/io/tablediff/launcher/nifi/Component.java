package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A processor or a controller service, as NiFi described it at one moment. */
public record Component(JsonNode entity) {
    /** NiFi validates a service's users just after it calls the service enabled; until then they look invalid. */
    private static final Duration REVALIDATION_LIMIT = Duration.ofSeconds(10);

    /** Fetches fresh descriptions. */
    interface Source {
        List<Component> fetch() throws IOException;
    }

    static List<Component> listOf(JsonNode entities) {
        return entities.valueStream().map(Component::new).toList();
    }

    static Component named(String name, List<Component> components) {
        return components.stream()
                .filter(component -> component.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new LauncherException("The flow has no component named " + name));
    }

    /** The chosen components as requests to schedule several at once name them. */
    static Map<String, JsonNode> revisions(List<Component> components, Predicate<Component> chosen) {
        return components.stream().filter(chosen).collect(Collectors.toMap(Component::id, Component::revision));
    }

    /** Waits for NiFi's verdict, and fails with its messages when a component is invalid. */
    static void requireValid(Source source) throws IOException {
        if (Wait.atMost(REVALIDATION_LIMIT, () -> areValid(source.fetch()))) {
            return;
        }
        List<Component> components = source.fetch();
        if (!components.stream().allMatch(Component::isValid)) {
            throw invalid(components.stream().flatMap(Component::problems).toList());
        }
    }

    public String id() {
        return entity.path("id").asText();
    }

    public String name() {
        return entity.at("/component/name").asText();
    }

    public String state() {
        return entity.at("/component/state").asText();
    }

    /** The values as typed, with parameter references in them. */
    public JsonNode properties() {
        JsonNode component = entity.path("component");
        return (component.has("config") ? component.path("config") : component).path("properties");
    }

    JsonNode revision() {
        return entity.path("revision");
    }

    boolean hasValue(String text) {
        return properties().valueStream().anyMatch(value -> value.asText().contains(text));
    }

    private boolean isValid() {
        return entity.at("/component/validationStatus").asText().equals("VALID");
    }

    private Stream<String> problems() {
        return entity.at("/component/validationErrors").valueStream().map(error -> name() + ": " + error.asText());
    }

    private static boolean areValid(List<Component> components) {
        List<String> lasting = components.stream()
                .flatMap(Component::problems)
                .filter(problem -> !problem.contains("Controller Service"))
                .toList();
        if (!lasting.isEmpty()) {
            throw invalid(lasting);
        }
        return components.stream().allMatch(Component::isValid);
    }

    private static LauncherException invalid(List<String> problems) {
        return new LauncherException("The flow is not valid.\n" + String.join("\n", problems));
    }
}
