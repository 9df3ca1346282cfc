package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.plan.ChunkId;
import io.tablediff.run.Event;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Repairs that are too large, or that nobody wants any more, write nothing. */
class GuardsTest {
    private static final String ZEROS = "SELECT COUNT(*) FROM t WHERE v = 0";

    private static Tables overwritten(int rows) {
        Tables tables = Tables.on(Engine.H2).numbered(1_000);
        tables.target().execute("UPDATE t SET v = 0 WHERE id <= " + rows, "DELETE FROM t WHERE id = 1000");
        tables.flow().set("Chunk Size", "100");
        return tables;
    }

    /** Has all ten chunks but the last compared. */
    private static TestFlow almostCompared(TestFlow flow) {
        flow.start(true).trigger();
        IntStream.range(0, 9).forEach(chunk -> flow.step());
        return flow;
    }

    @ParameterizedTest
    @CsvSource({"249, 25, true", "250, 25, false", "100, 0, true", "101, 0, false", "999, 100, true"})
    void aboveMaxUpdatePercentNoRowOfTheTableIsWritten(int changed, String percent, boolean passes) {
        try (Tables tables = overwritten(changed)) {
            FlowResult result = tables.flow().set("Max Update Percent", percent).repair();

            assertThat(result.table().status()).isEqualTo(passes ? Status.REPAIRED : Status.FAILED);
            assertThat(tables.inTarget(ZEROS)).isEqualTo("[[" + (passes ? 0 : changed) + "]]");
            assertThat(tables.inTarget("SELECT COUNT(*) FROM t")).isEqualTo(passes ? "[[1000]]" : "[[999]]");
            if (!passes) {
                assertThat(result.table().error()).contains("Max Update Percent");
            }
        }
    }

    @Test
    void theGuardHoldsForASavedFileAndItsPartsAndForTheScript() {
        try (Tables tables = overwritten(400)) {
            FlowResult compared = tables.flow().compare();
            List<String> lines = compared.file("differences.jsonl").lines().toList();

            assertThat(compared.file("fix.sql"))
                    .contains("Max Update Percent")
                    .doesNotContainPattern("(?m)^(UPDATE|INSERT INTO) \"PUBLIC\"");
            assertThat(tables.flow().apply(String.join("\n", lines)).records("failed"))
                    .hasSize(401);
            assertThat(tables.inTarget(ZEROS)).isEqualTo("[[400]]");
            tables.flow().apply(String.join("\n", lines.subList(0, 200)));
            tables.flow().apply(String.join("\n", lines.subList(200, 400)));
            assertThat(tables.inTarget(ZEROS)).isEqualTo("[[200]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE TABLE t", "DELETE FROM t", "DELETE FROM t WHERE id <> 950"})
    void aSourceThatIsEmptiedLateInTheRunCostsNoRow(String statement) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(1_000).both("ANALYZE")) {
            TestFlow flow =
                    almostCompared(tables.flow().set("Chunk Size", "100").set("Delete From Target", "true"));
            tables.source().execute(statement);

            TableSummary table = flow.finish().table();

            assertThat(table.targetOnly()).isBetween(99L, 100L);
            assertThat(table.status()).isEqualTo(Status.FAILED);
            assertThat(tables.inTarget("SELECT COUNT(*) FROM t")).isEqualTo("[[1000]]");
        }
    }

    @Test
    void aSourceThatIsOverwrittenLateInTheRunOverwritesNoRow() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(2_000).both("ANALYZE")) {
            TestFlow flow = almostCompared(tables.flow().set("Chunk Size", "200"));
            tables.source().execute("UPDATE t SET v = 0");

            TableSummary table = flow.finish().table();

            assertThat(table.changed()).isEqualTo(200);
            assertThat(table.error()).contains("The source has changed since it was compared", "Max Update Percent");
            assertThat(tables.inTarget(ZEROS)).isEqualTo("[[0]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "Tables", "Update Target", "Dry Run"})
    void aRepairThatWasEmptiedOrChangedWritesNothingMoreUntilItIsTriggered(String change) {
        try (Tables tables = overwritten(999)) {
            TestFlow flow = tables.flow()
                    .set("Max Update Percent", "100")
                    .set("Dry Run", Boolean.toString(change.equals("Dry Run")));
            flow.start(true).trigger().step().step();
            String before = tables.inTarget(ZEROS);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
            flow.stop();
            switch (change) {
                case "emptied" -> flow.emptyQueues();
                case "Tables" -> flow.set("Tables", "other");
                case "Dry Run" -> flow.set("Dry Run", "false");
                default -> flow.set("Insert Into Target", "false");
            }

            flow.start(true).stepFor(Duration.ofSeconds(change.equals("emptied") ? 6 : 1));

            assertThat(tables.inTarget(ZEROS)).isEqualTo(before);
            assertThat(flow.state().get("run")).contains("SUSPENDED");
            flow.set("Tables", "t").trigger().finish();
            assertThat(tables.inTarget(ZEROS)).isEqualTo(change.equals("Dry Run") ? "[[200]]" : "[[0]]");
        }
    }

    @Test
    void theRowsThatMaxDifferencesLetsThroughAreHeldAgainstTheWholeTable() {
        try (Tables tables = overwritten(999)) {
            tables.flow()
                    .set("Chunk Size", "50000")
                    .set("Max Differences", "200")
                    .repair();

            assertThat(tables.inTarget(ZEROS)).isEqualTo("[[799]]");
        }
    }

    @Test
    void aFullLoopDoesNotHaltARepair() {
        try (Tables tables = overwritten(50)) {
            TestFlow flow = tables.flow().start(true).trigger().step();
            flow.runnerOf("Dry Run").setRelationshipUnavailable(ApplyRowFixes.WAITING);

            flow.step();

            assertThat(tables.inTarget(ZEROS)).isEqualTo("[[0]]");
            assertThat(flow.finish().summary().notes())
                    .singleElement()
                    .asString()
                    .contains("back pressure");
        }
    }

    @Test
    void aRepairThatWasOnlyStoppedGoesOn() {
        try (Tables tables = overwritten(200)) {
            tables.flow().start(true).trigger().step().step().stop();

            assertThat(tables.flow()
                            .set("Batch Size", "7")
                            .start(true)
                            .finish()
                            .table()
                            .status())
                    .isEqualTo(Status.REPAIRED);
        }
    }

    /** As on a node that has lost its cluster but not the database, while another node takes its chunk. */
    @Test
    void aTaskWhoseWorkWasGivenAwayCommitsNothingMore() {
        try (Tables tables = overwritten(0)) {
            tables.target().execute("DELETE FROM t");
            TestPool target = TestPool.of(tables.target());
            try (TestFlow flow = new TestFlow(TestPool.of(tables.source()), target).set("Tables", "t")) {
                target.wrapConnections(connection -> Interceptor.after(
                        connection,
                        "commit",
                        () -> flow.engine().store().update(change -> {
                            String run = change.checkpoint()
                                    .run()
                                    .orElseThrow()
                                    .spec()
                                    .id();
                            change.tell(run, new Event.WorkLost(true, true));
                            return change.tell(run, new Event.ChunkReissued(new ChunkId(run, 0, 0, 0)));
                        })));

                flow.start(true).trigger().step().step();

                assertThat(tables.inTarget("SELECT COUNT(*) FROM t")).isEqualTo("[[100]]");
            }
        }
    }

    @Test
    void afterTriggersHaveFiredEveryTableIsComparedAgain() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT)",
                        "CREATE TABLE payments (id INT PRIMARY KEY, amount INT)",
                        "INSERT INTO accounts VALUES (1, 30)")) {
            tables.source().execute("INSERT INTO payments VALUES (1, 20)");
            tables.target()
                    .execute(
                            "CREATE FUNCTION book() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN UPDATE accounts SET balance = balance + NEW.amount; RETURN NEW; END'",
                            "CREATE TRIGGER book AFTER INSERT ON payments FOR EACH ROW EXECUTE FUNCTION book()");

            RunSummary run = tables.flow()
                    .set("Tables", "accounts, payments")
                    .set("Target Triggers", "Fire")
                    .start(true)
                    .trigger()
                    .compareAhead()
                    .finish()
                    .summary();

            assertThat(run.status()).isEqualTo(Status.DIFFERENT);
            assertThat(run.tables()).map(TableSummary::status).containsExactly(Status.DIFFERENT, Status.REPAIRED);
            assertThat(run.tables().getFirst().error()).contains("Triggers fired");
        }
    }
}
