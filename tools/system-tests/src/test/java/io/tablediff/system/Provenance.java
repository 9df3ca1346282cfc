package io.tablediff.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.NiFiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** NiFi's provenance API. New events are indexed a moment after their commit. */
record Provenance(NiFiClient client) {
    /** The events of a type whose filename matches a pattern with * in it. */
    List<JsonNode> search(String eventType, String filename) throws IOException {
        Map<String, ?> terms = Map.of("EventType", Map.of("value", eventType), "Filename", Map.of("value", filename));
        return query("/provenance", "provenance", Map.of("maxResults", 1000, "searchTerms", terms))
                .path("provenanceEvents")
                .valueStream()
                .toList();
    }

    String content(JsonNode event) throws IOException {
        return new String(client.download(path(event.path("eventId").asLong()) + "/content/output"), UTF_8);
    }

    /** The event that made the oldest ancestor of a FlowFile. */
    JsonNode origin(String uuid) throws IOException {
        List<JsonNode> history = new ArrayList<>();
        for (JsonNode node : query(
                        "/provenance/lineage", "lineage", Map.of("lineageRequestType", "FLOWFILE", "uuid", uuid))
                .path("nodes")) {
            if (node.path("type").asText().equals("EVENT")) {
                history.add(client.get(path(node.path("id").asLong())).path("provenanceEvent"));
            }
        }
        for (JsonNode earlier : history) {
            if (earlier.path("childUuids")
                    .valueStream()
                    .anyMatch(child -> child.asText().equals(uuid))) {
                return origin(earlier.at("/parentUuids/0").asText());
            }
        }
        return history.stream()
                .filter(earlier -> earlier.path("eventType").asText().matches("CREATE|RECEIVE"))
                .findFirst()
                .orElseThrow();
    }

    private JsonNode query(String path, String field, Map<String, ?> request) throws IOException {
        JsonNode submitted = client.post(path, Map.of(field, Map.of("request", request)));
        String query = path + "/" + submitted.path(field).path("id").asText();
        Wait.until(
                "the query is done",
                Duration.ofSeconds(30),
                () -> client.get(query).path(field).path("finished").asBoolean());
        JsonNode results = client.get(query).path(field).path("results");
        client.delete(query);
        return results;
    }

    private static String path(long eventId) {
        return "/provenance-events/" + eventId;
    }
}
