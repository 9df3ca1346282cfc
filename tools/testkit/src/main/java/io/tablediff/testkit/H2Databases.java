package io.tablediff.testkit;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.h2.tools.RunScript;

/** Embedded H2 file databases. This JVM holds each one open and serves it to other processes that use its URL. */
final class H2Databases {
    private H2Databases() {}

    static TestDatabase create() {
        // H2 reads this once, when it opens its first database. Without it, it listens on every interface.
        System.setProperty("h2.bindAddress", Endpoint.LOOPBACK);
        TestDatabase database = new FileDatabase(Folders.createPrivate("h2"));
        ExitCleanup.add(database);
        database.execute("SET DB_CLOSE_DELAY -1");
        return database;
    }

    private static final class FileDatabase extends TestDatabase {
        private final Path folder;

        FileDatabase(Path folder) {
            super(
                    Engine.H2,
                    "TEST",
                    "jdbc:h2:file:" + folder.resolve("test") + ";AUTO_SERVER=TRUE",
                    Account.generate());
            this.folder = folder;
        }

        @Override
        public String runScript(Path script, String... clientOptions) {
            List<String> arguments = new ArrayList<>(
                    List.of("-url", url(), "-user", user(), "-password", password(), "-script", script.toString()));
            arguments.addAll(List.of(clientOptions));
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            RunScript tool = new RunScript();
            tool.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
            try {
                tool.runTool(arguments.toArray(String[]::new));
            } catch (SQLException e) {
                throw failure(script.toString(), e);
            }
            return output.toString(StandardCharsets.UTF_8);
        }

        @Override
        public void close() {
            // When the JVM ends, H2's own hook closes the database, and opening it again would fail.
            if (Files.exists(folder) && !ExitCleanup.isRunning()) {
                execute("SHUTDOWN IMMEDIATELY");
            }
            Folders.delete(folder);
            ExitCleanup.remove(this);
        }
    }
}
