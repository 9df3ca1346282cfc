package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A flow's parameter context. */
record Parameters(NiFiClient client, String id) {
    /**
     * @param parameters those that have to change, as the REST API takes them
     * @param unknown the wanted names that the context lacks
     */
    record Update(JsonNode revision, List<ObjectNode> parameters, Set<String> unknown) {
        Set<String> names() {
            return parameters.stream()
                    .map(parameter -> parameter.path("name").asText())
                    .collect(Collectors.toSet());
        }
    }

    Update updateTo(Map<String, String> wanted) throws IOException {
        JsonNode context = client.get(path());
        List<ObjectNode> changes = new ArrayList<>();
        Set<String> unknown = new HashSet<>(wanted.keySet());
        for (JsonNode entity : context.at("/component/parameters")) {
            JsonNode current = entity.path("parameter");
            String name = current.path("name").asText();
            String value = wanted.getOrDefault(name, "");
            boolean sensitive = current.path("sensitive").asBoolean();
            // A parameter of an earlier template may still be in use. A secret is not kept longer than it is wanted.
            if (!unknown.remove(name) && !sensitive) {
                continue;
            }
            // NiFi never gives a sensitive value back, so its description carries a seal by which a change shows.
            String description = current.path("description").asText("");
            String sealed = sensitive ? description.replaceAll(" \\[seal \\w+]$", "") + seal(value) : description;
            if (sensitive
                    ? !sealed.equals(description)
                    : !current.path("value").asText("").equals(value)) {
                changes.add(NiFiClient.JSON
                        .createObjectNode()
                        .put("name", name)
                        .put("description", sealed)
                        .put("sensitive", sensitive)
                        .put("value", value.isEmpty() ? null : value)
                        .put("valueRemoved", value.isEmpty()));
            }
        }
        return new Update(context.path("revision"), changes, unknown);
    }

    /** Unlike NiFi's update requests this takes effect at once, but what uses the parameters must be stopped. */
    void apply(Update update) throws IOException {
        List<?> entities = update.parameters().stream()
                .map(parameter -> Map.of("parameter", parameter))
                .toList();
        client.put(
                path(),
                Map.of("id", id, "revision", update.revision(), "component", Map.of("id", id, "parameters", entities)));
    }

    void remove() throws IOException {
        client.deleteEntity(path());
    }

    private String seal(String value) throws IOException {
        return value.isEmpty() ? "" : " [seal " + client.identity().seal(value) + "]";
    }

    private String path() {
        return "/parameter-contexts/" + id;
    }
}
