package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.Wait;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One call of the tablediff script, as a user makes it. */
final class Launch {
    private static final Duration LIMIT = Duration.ofMinutes(10);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ProcessBuilder builder = new ProcessBuilder(SharedSandbox.CHECKOUT.root() + "/tablediff");
    private final Path scratch;
    private Path results;
    private Process process;

    /** What a call printed, and the folder that it filled. */
    record Outcome(int exitCode, String out, String err, Path results) {
        String printed() {
            return out + err;
        }

        Outcome expect(int expectedCode, String status) throws IOException {
            assertThat(exitCode).as(printed()).isEqualTo(expectedCode);
            assertThat(summary().path("status").asText()).as(printed()).isEqualTo(status);
            for (String name : List.of("differences.jsonl", "fix.sql", "report.html")) {
                assertThat(results.resolve(name)).isRegularFile();
            }
            return this;
        }

        JsonNode summary() throws IOException {
            return JSON.readTree(results.resolve("summary.json").toFile());
        }

        /** Fields of the first table's summary. */
        List<Long> counts(String... fields) throws IOException {
            JsonNode table = summary().at("/tables/0");
            return List.of(fields).stream()
                    .map(field -> table.requiredAt("/" + field).asLong())
                    .toList();
        }

        List<JsonNode> records(String file) throws IOException {
            return JSON.readerFor(JsonNode.class)
                    .<JsonNode>readValues(Files.readString(results.resolve(file)))
                    .readAll();
        }
    }

    Launch(String... arguments) throws IOException {
        scratch = Files.createTempDirectory(Files.createDirectories(SharedSandbox.FOLDER.resolve("calls")), "call");
        results = scratch.resolve("out");
        builder.directory(scratch.toFile())
                .redirectOutput(scratch.resolve("stdout").toFile())
                .redirectError(scratch.resolve("stderr").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("TABLEDIFF_"));
        with("JAVA_HOME", System.getProperty("java.home"));
        with("TABLEDIFF_HOME", SharedSandbox.FOLDER.toString());
        builder.command().addAll(List.of(arguments));
    }

    /** A run on the shared sandbox. Each setting is Name=value. */
    static Launch run(String sourceUrl, String targetUrl, String... settings) throws IOException {
        SharedSandbox.server();
        Launch launch = new Launch("run", "--source", sourceUrl, "--target", targetUrl);
        for (String setting : settings) {
            launch.builder.command().addAll(List.of("--set", setting));
        }
        return launch;
    }

    static Launch run(TestDatabase source, TestDatabase target, String... settings) throws IOException {
        Launch launch = run(source.url(), target.url(), settings);
        Map.of("SOURCE", source, "TARGET", target)
                .forEach((side, database) -> launch.with("TABLEDIFF_" + side + "_USER", database.user())
                        .with("TABLEDIFF_" + side + "_PASSWORD", database.password()));
        return launch;
    }

    Launch repairing() {
        builder.command().add("--repair");
        return this;
    }

    Launch into(Path folder) {
        results = folder;
        return this;
    }

    Launch in(Path workingDirectory) {
        builder.directory(workingDirectory.toFile());
        return this;
    }

    Launch with(String variable, String value) {
        builder.environment().put(variable, value);
        return this;
    }

    Process start() throws IOException {
        if (builder.command().contains("run")) {
            builder.command().addAll(List.of("--out", results.toString()));
        }
        process = builder.start();
        return process;
    }

    /** Starts the call unless that has happened, and waits for its end. */
    Outcome finish() throws IOException {
        if (process == null) {
            start();
        }
        try {
            Wait.until(builder.command() + " has ended", LIMIT, () -> !process.isAlive());
        } finally {
            process.destroy();
        }
        return new Outcome(
                process.exitValue(),
                Files.readString(scratch.resolve("stdout")),
                Files.readString(scratch.resolve("stderr")),
                results);
    }
}
