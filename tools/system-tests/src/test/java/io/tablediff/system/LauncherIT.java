package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;

class LauncherIT {
    @TempDir
    Path folder;

    @Test
    void settingsAndFilesOfOneRunDoNotReachTheNext() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            Path notes = Files.writeString(folder.resolve("undo-notes.txt"), "mine");
            pair.run(" tables = words", "ROWFILTER=id <= 2")
                    .repairing()
                    .into(folder)
                    .finish()
                    .expect(0, "repaired");
            assertThat(folder.resolve("undo.jsonl")).exists();
            Files.writeString(folder.resolve("failed.jsonl"), "{}");

            Launch.Outcome next = pair.run("Tables=words", "Dry Run=TRUE")
                    .repairing()
                    .into(folder)
                    .finish();

            assertThat(next.expect(1, "different").counts("sourceRows", "changed", "sourceOnly", "targetOnly"))
                    .containsExactly(3L, 0L, 1L, 1L);
            assertThat(folder.resolve("failed.jsonl")).doesNotExist();
            assertThat(notes).hasContent("mine");
        }
    }

    @Test
    void anInvalidComponentGivesItsValidationMessage() throws IOException {
        Launch.Outcome outcome = Launch.run("jdbc:hsqldb:mem:a", "jdbc:hsqldb:mem:b", "Tables=t", "Chunk Size=<many>")
                .finish()
                .expect(2, "failed");

        assertThat(outcome.err()).contains("GenerateChunkRanges", "'Chunk Size'", "<many>");
        assertThat(outcome.results().resolve("report.html")).content().doesNotContain("<many>");
    }

    @Test
    void aPolicyThatContradictsItselfIsRefused() throws IOException {
        Launch.Outcome outcome = Launch.run(
                        "jdbc:hsqldb:mem:a",
                        "jdbc:hsqldb:mem:b",
                        "Tables=t",
                        "Delete From Target=true",
                        "Insert Into Source=true")
                .finish();

        assertThat(outcome.expect(2, "failed").err()).contains("TableDiffService", "Insert Into Source");
    }

    @Test
    void aDriverThatDoesNotLoadEndsTheRun() throws IOException {
        Launch.Outcome outcome = Launch.run(
                        "jdbc:hsqldb:mem:a", "jdbc:hsqldb:mem:b", "Tables=t", "Source Driver Class=no.such.Driver")
                .finish();

        assertThat(outcome.expect(2, "failed").err()).contains("Source Connection Pool", "no.such.Driver");
    }

    @Test
    void refusesAnH2UrlThatWouldRunStatements() throws IOException {
        Launch.Outcome outcome = Launch.run("jdbc:h2:mem:a;INIT=CREATE TABLE t (id INT)", "jdbc:h2:mem:b", "Tables=t")
                .finish();

        assertThat(outcome.expect(2, "failed").err()).contains("with no settings but");
    }

    @Test
    void comparesTwoTablesOfOneFileWithTheUsersDriver() throws IOException, SQLException, URISyntaxException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("shop.db"));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE a (id INTEGER PRIMARY KEY, word TEXT); INSERT INTO a VALUES (1, 'x'), (2, 'y');
                    CREATE TABLE b (id INTEGER PRIMARY KEY, word TEXT); INSERT INTO b VALUES (1, 'x'), (2, 'Y');""");
        }
        Path driver = Path.of(
                JDBC.class.getProtectionDomain().getCodeSource().getLocation().toURI());

        Launch.Outcome outcome = Launch.run("jdbc:sqlite:shop.db", "jdbc:sqlite:shop.db", "Tables=a -> b")
                .in(folder)
                .with("TABLEDIFF_DRIVERS", driver.toString())
                .finish();

        assertThat(outcome.expect(1, "different").counts("sourceRows", "changed"))
                .containsExactly(2L, 1L);
    }
}
