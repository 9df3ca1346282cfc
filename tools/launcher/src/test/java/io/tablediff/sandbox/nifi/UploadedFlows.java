package io.tablediff.sandbox.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Gets hold of flows that were imported in a browser, which {@link Canvas} would replace with its own. */
public final class UploadedFlows {
    private UploadedFlows() {}

    public static Flow of(NiFiClient client, Template template, String groupId) throws IOException {
        JsonNode group = client.get("/process-groups/" + groupId);
        return new Flow(
                client,
                template,
                groupId,
                group.at("/component/parameterContext/id").asText());
    }
}
