package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Folders;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedDifferencesIT {
    private static final String TEMPLATE = "apply-saved-differences";

    @TempDir
    Path input;

    @TempDir
    Path output;

    @Test
    void repairsLaterFromAReviewedFile() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            List<String> reviewed = differences(pair).stream()
                    .filter(line -> !line.contains("sourceOnly"))
                    .toList();

            assertThat(apply(pair, reviewed)).isEmpty();

            assertThat(Pair.words(pair.target())).containsExactly("1 HELLO", "2 WORLD");
            assertThat(input).isEmptyDirectory();
            assertThat(output).isDirectoryRecursivelyContaining("glob:**.undo.jsonl");
            Path copy = Folders.list(output.resolve("received"), "*").getFirst().resolve("differences.jsonl");
            assertThat(Files.readAllLines(copy)).isEqualTo(reviewed);
        }
    }

    @Test
    void aBrokenFileWritesNothingAndIsKept() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            List<String> broken = List.of(differences(pair).getFirst(), "{\"table\":");

            List<Map<String, String>> refused = apply(pair, broken);

            assertThat(refused).hasSize(1);
            assertThat(refused.getFirst().get("tablediff.error")).containsIgnoringCase("line 2");
            assertThat(Pair.words(pair.target())).containsExactly("1 HELLO", "2 world", "4 good");
        }
    }

    private static List<String> differences(Pair pair) throws IOException {
        Launch.Outcome compared = pair.run("Tables=words").finish().expect(1, "different");
        return Files.readAllLines(compared.results().resolve("differences.jsonl"));
    }

    /** Hands a file to the flow, waits until that is done with it, and gives what went to failure. */
    private List<Map<String, String>> apply(Pair pair, List<String> lines) throws IOException {
        Path file = Files.write(input.resolve("differences.jsonl"), lines);
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
        Map<String, String> parameters =
                new HashMap<>(pair.request(TEMPLATE, "Delete From Target=true").parameters());
        parameters.put("Input Directory", input.toString());
        parameters.put("Output Directory", output.toString());
        Flow flow = SharedSandbox.flow(TEMPLATE);
        flow.configure(parameters);
        flow.enable();
        try {
            flow.start(name -> true);
            Wait.until("the file is taken", Duration.ofMinutes(1), () -> Files.exists(output.resolve("received")));
            Wait.until(
                    "the queues are empty",
                    Duration.ofMinutes(1),
                    () -> flow.status().queues().stream()
                            .allMatch(queue -> queue.size() == 0 || queue.name().equals("failure")));
            flow.stop();
            return flow.status().peek("failure", 10);
        } finally {
            flow.remove();
        }
    }
}
