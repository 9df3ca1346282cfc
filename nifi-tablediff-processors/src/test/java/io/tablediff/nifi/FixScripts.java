package io.tablediff.nifi;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a run's fix.sql in the target's own client. */
final class FixScripts {
    private FixScripts() {}

    /** Returns what the client printed, and throws with that if it fails. */
    static String run(TestDatabase target, FlowResult result) {
        try {
            Path script = Files.writeString(Files.createTempFile("fix", ".sql"), result.file("fix.sql"));
            try {
                return target.engine() == Engine.H2
                        ? target.runScript(script, "-showResults")
                        : target.runScript(script);
            } finally {
                Files.delete(script);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
