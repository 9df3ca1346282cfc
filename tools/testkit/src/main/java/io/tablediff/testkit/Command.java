package io.tablediff.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A run of an outside program. Secrets go into its environment, never into its arguments. */
final class Command {
    private final ProcessBuilder builder;

    Command(List<String> words) {
        builder = new ProcessBuilder(new ArrayList<>(words))
                .redirectErrorStream(true)
                .redirectInput(new File("/dev/null"));
        // The developer's own PGHOST or MYSQL_PWD must not steer a test server or its client.
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.startsWith("MYSQL_"));
    }

    static Command of(Path program) {
        return new Command(List.of(program.toString()));
    }

    Command with(String... arguments) {
        return with(List.of(arguments));
    }

    Command with(List<String> arguments) {
        builder.command().addAll(arguments);
        return this;
    }

    Command environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    Command input(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    Process start(Path log) throws IOException {
        return builder.redirectOutput(log.toFile()).start();
    }

    /** Waits for the program and returns its output, or throws that if the program fails. */
    String run() {
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw new IllegalStateException(
                        "[%s] exited with %d:%n%s".formatted(String.join(" ", builder.command()), status, output));
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
