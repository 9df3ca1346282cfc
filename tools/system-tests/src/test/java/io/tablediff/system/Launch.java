package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One call of the tablediff script, as a user makes it. */
final class Launch {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ProcessBuilder builder = new ProcessBuilder(SharedSandbox.CHECKOUT.root() + "/tablediff");
    private final Path scratch;
    private Path results;
    private Duration limit = Duration.ofMinutes(10);
    private Process process;

    /** What a call printed, and the folder that it filled. */
    record Outcome(int exitCode, String out, String err, Path results) {
        String printed() {
            return out + err;
        }

        List<String> lastLines(int count) {
            List<String> lines = out.lines().toList();
            return lines.subList(Math.max(0, lines.size() - count), lines.size());
        }

        /** For a run, which leaves its files whatever happens. */
        Outcome expect(int expectedCode, String status) throws IOException {
            expectStatus(expectedCode, status);
            for (String name : List.of("differences.jsonl", "fix.sql", "report.html")) {
                assertThat(results.resolve(name)).isRegularFile();
            }
            return this;
        }

        Outcome expectStatus(int expectedCode, String status) throws IOException {
            assertThat(exitCode).as(printed()).isEqualTo(expectedCode);
            assertThat(summary().path("status").asText()).as(printed()).isEqualTo(status);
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
        return new Launch("run", "--source", sourceUrl, "--target", targetUrl).set(settings);
    }

    /** A line for the shell, as the launcher prints one. */
    static Launch shell(String line) throws IOException {
        Launch launch = new Launch();
        launch.builder.command("sh", "-c", line);
        return launch;
    }

    Launch set(String... settings) {
        for (String setting : settings) {
            builder.command().addAll(List.of("--set", setting));
        }
        return this;
    }

    Launch withAccounts(Pair pair) {
        Map.of("SOURCE", pair.source(), "TARGET", pair.target())
                .forEach((side, database) -> with("TABLEDIFF_" + side + "_USER", database.user())
                        .with("TABLEDIFF_" + side + "_PASSWORD", database.password()));
        return this;
    }

    /** Uses a sandbox of its own, whose NiFi is not kept. */
    Launch withHome(Path folder) {
        return with("TABLEDIFF_HOME", folder.toString());
    }

    /** Calls the script of another checkout, with the sandbox in that checkout. */
    Launch from(Path checkout) {
        builder.command().set(0, checkout + "/tablediff");
        return with("TABLEDIFF_HOME", "");
    }

    Launch within(Duration longest) {
        limit = longest;
        return this;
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
        if (builder.command().contains("--source")) {
            if (builder.environment().get("TABLEDIFF_HOME").equals(SharedSandbox.FOLDER.toString())) {
                SharedSandbox.server();
            }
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
            Wait.until(builder.command() + " has ended", limit, () -> !process.isAlive());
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
