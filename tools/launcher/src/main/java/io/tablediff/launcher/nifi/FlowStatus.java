package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A flow's threads and queues at one moment. */
public record FlowStatus(NiFiClient client, JsonNode snapshot) {
    /** Whether no processor is scheduled or at work. */
    public boolean isStopped() {
        return !isWorking() && !snapshot.findValuesAsText("runStatus").contains("Running");
    }

    /** Whether any processor has a thread at this moment. */
    public boolean isWorking() {
        return snapshot.path("activeThreadCount").asInt() > 0;
    }

    public List<Queue> queues() {
        return snapshot.findValues("connectionStatusSnapshot").stream()
                .map(queue -> Queue.of(client, queue))
                .toList();
    }

    /** Whether any FlowFile waits for this processor, or is in its hands. */
    public boolean hasWorkFor(String processor) {
        return queues().stream().anyMatch(queue -> queue.destination().equals(processor) && queue.size() > 0);
    }

    public void emptyQueuesExceptInto(String processor) throws IOException {
        for (Queue queue : queues()) {
            if (!queue.destination().equals(processor)) {
                queue.empty();
            }
        }
    }

    /** The queues of a relationship that has its connections to itself, such as failure. */
    public List<Queue> queues(String relationship) {
        return queues().stream()
                .filter(queue -> queue.name().equals(relationship))
                .toList();
    }

    /** The attributes of the first FlowFiles in each of a relationship's queues. */
    public List<Map<String, String>> peek(String relationship, int limit) throws IOException {
        List<Map<String, String>> flowFiles = new ArrayList<>();
        for (Queue queue : queues(relationship)) {
            flowFiles.addAll(queue.peek(limit));
        }
        return flowFiles;
    }
}
