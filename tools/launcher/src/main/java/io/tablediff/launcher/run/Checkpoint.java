package io.tablediff.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.nifi.Flow;
import java.io.IOException;
import java.util.Optional;

/**
 * The entry {@code activity} of the service's state, which is the only one that is meant for other programs.
 *
 * @param triggers how many triggers have started, resumed or failed to start a run
 * @param triggeredRun the run of the last of them
 */
record Checkpoint(long triggers, String triggeredRun, boolean hasLiveRun) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Checkpoint of(Flow flow) throws IOException {
        JsonNode activity = JSON.readTree(flow.services().state(Run.SERVICE).getOrDefault("activity", "{}"));
        return new Checkpoint(
                activity.path("triggers").asLong(),
                activity.path("triggeredRun").asText(),
                activity.has("liveRun"));
    }

    /** The run that was started or resumed since then. */
    Optional<String> runTakenUpSince(Checkpoint before) {
        return triggers > before.triggers ? Optional.of(triggeredRun) : Optional.empty();
    }
}
