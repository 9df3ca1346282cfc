package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.nifi.processor.VerifiableProcessor;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VerificationTest {
    @AutoClose
    private TestDatabase source;

    @AutoClose
    private TestDatabase target;

    @AutoClose
    private TestFlow flow;

    @BeforeEach
    void createTables() {
        assumeTrue(Engine.POSTGRESQL.isAvailable());
        source = Engine.POSTGRESQL.createDatabase();
        target = Engine.POSTGRESQL.createDatabase();
        for (TestDatabase side : List.of(source, target)) {
            side.execute(
                    "CREATE TABLE log (line TEXT)",
                    "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT)",
                    "INSERT INTO orders SELECT n, 'x' FROM generate_series(1, 2500) n",
                    "ANALYZE orders");
        }
        flow = TestFlow.between(source, target).set("Tables", "log, orders");
    }

    @Test
    void tellsHowEachTableWouldBeCompared() {
        flow.set("Chunk Size", "1000");

        assertThat(verify("Tables"))
                .hasSize(5)
                .allMatch(step -> step.startsWith("SUCCESSFUL"))
                .noneMatch(step -> step.contains(source.password()))
                .anyMatch(step -> step.contains("Table log: No key"))
                .contains("SUCCESSFUL Table orders: Key: id. Index: orders_pkey on id. About 2,500 rows in 3 chunks."
                        + " Rows of 2 columns are hashed inside the databases");
        assertThat(flow.state()).isEmpty();
    }

    @Test
    void tellsWhichTablesAreComparedIncrementally() {
        source.execute("ALTER TABLE orders ADD updated TIMESTAMPTZ");
        target.execute("ALTER TABLE orders ADD updated TIMESTAMPTZ");
        flow.set("Change Detection", "Timestamp Columns").set("Timestamp Columns", "updated");

        assertThat(verify("Tables"))
                .anyMatch(step -> step.matches("SUCCESSFUL Table log.*Every run compares all rows, as it has no key"))
                .anyMatch(step -> step.matches("SUCCESSFUL Table orders.*only the changed rows"));
    }

    @Test
    void aMissingHistoryTableFails() {
        flow.set("Change Detection", "History Table").set("History Table", "changes");

        assertThat(failures("Tables")).singleElement().asString().contains("Change Detection", "changes");
    }

    @Test
    void aBadFilterFailsItsTableAndNoOther() {
        flow.set("Row Filter", "id > 5");

        assertThat(failures("Tables")).singleElement().asString().contains("Table log", "\"id\" does not exist");
    }

    @Test
    void aMissingTableIsNamed() {
        target.execute("DROP TABLE log");

        assertThat(failures("Tables")).singleElement().asString().contains("log", "target");
    }

    @Test
    void aColumnOnOneSideFails() {
        source.execute("ALTER TABLE orders ADD extra INT");

        assertThat(failures("Tables")).singleElement().asString().contains("extra is in the source only");
    }

    @Test
    void aMisspelledColumnFails() {
        flow.set("Excluded Columns", "noet");

        assertThat(failures("Tables")).singleElement().asString().contains("Excluded Columns names noet");
    }

    @Test
    void aMissingRightFails() {
        String role = target.name() + "_reader";
        target.execute(
                "CREATE ROLE " + role,
                "GRANT SELECT ON log TO " + role,
                "GRANT SELECT (id) ON orders TO " + role,
                "ALTER DATABASE " + target.name() + " SET role = " + role);
        try {
            assertThat(failures("Tables")).singleElement().asString().contains("Table orders", "target", "permission");
        } finally {
            target.execute("SET ROLE NONE", "ALTER DATABASE " + target.name() + " RESET role");
            target.execute("DROP OWNED BY " + role, "DROP ROLE " + role);
        }
    }

    @Test
    void aMissingWriteRightIsToldButFailsNothing() {
        String role = target.name() + "_reader";
        target.execute(
                "CREATE ROLE " + role,
                "GRANT SELECT, INSERT ON log, orders TO " + role,
                "ALTER DATABASE " + target.name() + " SET role = " + role);
        try {
            assertThat(verify("Tables"))
                    .allMatch(step -> step.startsWith("SUCCESSFUL"))
                    .filteredOn(step -> step.contains("would fail"))
                    .hasSize(2)
                    .allMatch(step -> step.contains("permission denied"))
                    .anyMatch(step -> step.contains("changed rows"));
        } finally {
            target.execute("SET ROLE NONE", "ALTER DATABASE " + target.name() + " RESET role");
            target.execute("DROP OWNED BY " + role, "DROP ROLE " + role);
        }
    }

    @Test
    void aClosedDatabaseFailsItsSide() {
        source.execute("ALTER DATABASE " + target.name() + " ALLOW_CONNECTIONS false");

        assertThat(verify("Tables"))
                .extracting(step -> step.substring(0, step.indexOf(':')))
                .containsExactly("SUCCESSFUL Connect to the source", "FAILED Connect to the target");
    }

    @Test
    void aRepairNeedsItsLoop() {
        assertThat(verify("Dry Run")).hasSize(3).allMatch(step -> step.startsWith("SUCCESSFUL"));

        flow.runnerOf("Dry Run").removeConnection(ApplyRowFixes.WAITING);

        assertThat(failures("Dry Run")).singleElement().asString().contains("Relationship waiting");
    }

    private List<String> failures(String property) {
        return verify(property).stream()
                .filter(step -> step.startsWith("FAILED"))
                .toList();
    }

    /** Verifies the processor that has this property. */
    private List<String> verify(String property) {
        TestRunner runner = flow.start(true).runnerOf(property);
        return ((VerifiableProcessor) runner.getProcessor())
                .verify(runner.getProcessContext(), runner.getLogger(), Map.of()).stream()
                        .map(step ->
                                step.getOutcome() + " " + step.getVerificationStepName() + ": " + step.getExplanation())
                        .toList();
    }
}
