package io.tablediff.sandbox.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A flow's threads and queues at one moment. */
public record FlowStatus(NiFiClient client, JsonNode snapshot) {
    /** Whether no processor is scheduled or at work. */
    public boolean isStopped() {
        return snapshot.findValues("processorStatusSnapshot").stream()
                .noneMatch(processor -> processor.path("runStatus").asText().equals("Running")
                        || processor.path("activeThreadCount").asInt() > 0);
    }

    public int queuedCount() {
        return snapshot.path("flowFilesQueued").asInt();
    }

    public List<Queue> queues() {
        return snapshot.findValues("connectionStatusSnapshot").stream()
                .map(queue -> new Queue(
                        client,
                        queue.path("id").asText(),
                        queue.path("name").asText(),
                        queue.path("destinationName").asText(),
                        queue.path("flowFilesQueued").asInt()))
                .toList();
    }

    /** The queues of a relationship that has its connections to itself, such as failure. */
    public List<Queue> queues(String relationship) {
        return queues().stream()
                .filter(queue -> queue.name().equals(relationship))
                .toList();
    }
}
