package io.tablediff.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.run.Run;
import java.io.IOException;

/**
 * The documented entry {@code activity} of the service's state, which tells how far a run is.
 *
 * @param liveRun the id of the unfinished run, or empty
 */
record Activity(String liveRun, int settledChunks) {
    static Activity of(Flow flow) throws IOException {
        JsonNode entry =
                new ObjectMapper().readTree(flow.services().state(Run.SERVICE).getOrDefault("activity", "{}"));
        return new Activity(
                entry.path("liveRun").asText(), entry.path("settledChunks").asInt());
    }
}
