package io.tablediff.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.nifi.Flow;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that the sandbox reads of the service's state: enough to tell which run a trigger took up.
 *
 * @param live the id of the unfinished run, or empty
 * @param owner the service instance that last started or resumed that run
 * @param ended the runs that wait to be reported
 */
record Checkpoint(String live, String owner, Set<String> ended) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SUMMARY_PREFIX = "summary.";

    static Checkpoint of(Flow flow) throws IOException {
        Map<String, String> state = flow.services().state(Run.SERVICE);
        JsonNode header = JSON.readTree(state.getOrDefault("active", "{}"));
        Set<String> ended = state.keySet().stream()
                .filter(key -> key.startsWith(SUMMARY_PREFIX))
                .map(key -> key.substring(SUMMARY_PREFIX.length(), key.lastIndexOf('.')))
                .collect(Collectors.toSet());
        return new Checkpoint(
                header.path("id").asText(), header.path("instance").asText(), ended);
    }

    boolean hasLiveRun() {
        return !live.isEmpty();
    }

    /** The run that was started or resumed since then. A discarded run ends too, but its id sorts before the new one. */
    Optional<String> runTakenUpSince(Checkpoint before) {
        if (hasLiveRun() && !(live.equals(before.live) && owner.equals(before.owner))) {
            return Optional.of(live);
        }
        return ended.stream().filter(id -> !before.ended.contains(id)).max(Comparator.naturalOrder());
    }
}
