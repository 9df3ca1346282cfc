package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Wait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A connection's queue.
 *
 * @param name its relationships, separated by commas
 * @param size the FlowFiles in it when the status was taken, with those that a processor is working on
 */
public record Queue(NiFiClient client, String id, String name, String destination, int size) {
    static Queue of(NiFiClient client, JsonNode status) {
        return new Queue(
                client,
                status.path("id").asText(),
                status.path("name").asText(),
                status.path("destinationName").asText(),
                status.path("flowFilesQueued").asInt());
    }

    /** The attributes of the first FlowFiles. NiFi lists at most 100. */
    public List<Map<String, String>> peek(int limit) throws IOException {
        List<Map<String, String>> flowFiles = new ArrayList<>();
        if (size == 0) {
            return flowFiles;
        }
        for (JsonNode summary : complete("listing").path("flowFileSummaries")) {
            if (flowFiles.size() < limit) {
                String node = summary.hasNonNull("clusterNodeId")
                        ? "?clusterNodeId=" + summary.path("clusterNodeId").asText()
                        : "";
                Map<String, String> attributes = new HashMap<>();
                client.get(path() + "/flowfiles/" + summary.path("uuid").asText() + node)
                        .at("/flowFile/attributes")
                        .forEachEntry((key, value) -> attributes.put(key, value.asText()));
                flowFiles.add(attributes);
            }
        }
        return flowFiles;
    }

    public void empty() throws IOException {
        if (size > 0) {
            complete("drop");
        }
    }

    /** Makes one of NiFi's asynchronous requests, and gives its outcome. */
    private JsonNode complete(String kind) throws IOException {
        String requests = path() + "/" + kind + "-requests";
        String field = kind + "Request";
        String request = requests + "/"
                + client.post(requests, Map.of()).path(field).path("id").asText();
        Wait.until(
                "the " + kind + " of the queue '" + name + "' is done",
                Flow.CHANGE_LIMIT,
                () -> client.get(request).path(field).path("finished").asBoolean());
        JsonNode outcome = client.get(request).path(field);
        client.delete(request);
        return outcome;
    }

    private String path() {
        return "/flowfile-queues/" + id;
    }
}
