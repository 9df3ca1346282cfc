package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The tables are changed at the very moments when differences go to wait, so no test depends on timing. */
class RecheckTest {
    private final TestDatabase source = Engine.H2.createDatabase();
    private final TestDatabase target = Engine.H2.createDatabase();
    private final TestPool sourcePool = TestPool.of(source);
    private final TestPool targetPool = TestPool.of(target);
    private final TestFlow flow =
            new TestFlow(sourcePool, targetPool).set("Tables", "t").set("Recheck Delay", "20 ms");

    @AfterEach
    void close() {
        flow.close();
        source.close();
        target.close();
    }

    @Test
    void lagIsDroppedAndDriftIsConfirmed() {
        fill("(1, 'new'), (2, 'late'), (4, 'a'), (5, 'missing')", "(1, 'old'), (3, 'going'), (4, 'b'), (6, 'extra')");
        whileWaiting(round -> target.execute(
                "UPDATE t SET v = 'new' WHERE id = 1",
                "INSERT INTO t VALUES (2, 'late')",
                "DELETE FROM t WHERE id = 3"));

        FlowResult result = flow.compare();

        assertThat(result.table().differences()).isEqualTo(new Counts(1, 1, 1));
        assertThat(result.differences())
                .extracting(record -> record.at("/key").elements().next().asText())
                .containsExactlyInAnyOrder("4", "5", "6");
        assertThat(result.flowFiles("waiting")).hasSize(1);
    }

    @Test
    void aTableWithNothingButLagIsEqualAndLagDoesNotUseUpMaxDifferences() {
        fill("(1, 'a'), (2, 'a'), (3, 'a')", "(1, 'b'), (2, 'b'), (3, 'b')");
        whileWaiting(round -> target.execute("UPDATE t SET v = 'a'"));

        assertThat(flow.set("Max Differences", "1").compare().table().status()).isEqualTo(Status.EQUAL);
    }

    @Test
    void aRowThatChangesOnceIsRepairedWithItsNewValue() {
        fill("(1, 'first'), (2, 'a')", "(1, 'drift'), (2, 'b')");
        whileWaiting(round -> source.execute("UPDATE t SET v = 'second' WHERE id = 1"));

        FlowResult result = flow.repair();

        assertThat(result.table().status()).isEqualTo(Status.REPAIRED);
        assertThat(result.table().changed()).isEqualTo(2);
        assertThat(target.query("SELECT v FROM t ORDER BY id")).containsExactly(List.of("second"), List.of("a"));
    }

    @Test
    void aRowThatKeepsChangingIsCountedApartAndTheTableIsNeverEqualOrRepaired() {
        fill("(1, 'hot'), (2, 'a')", "(1, 'cold'), (2, 'b')");
        whileWaiting(round -> source.execute("UPDATE t SET v = 'hot " + round + "' WHERE id = 1"));

        assertThat(flow.compare().table().status()).isEqualTo(Status.DIFFERENT);
        FlowResult repaired = flow.repair();
        FlowResult compared = flow.compare();

        assertThat(repaired.table().changed()).isOne();
        assertThat(target.query("SELECT v FROM t ORDER BY id")).containsExactly(List.of("cold"), List.of("a"));
        assertThat(compared.differences()).isEmpty();
        assertThat(List.of(repaired, compared)).allSatisfy(result -> {
            assertThat(result.table().status()).isEqualTo(Status.INCOMPLETE);
            assertThat(result.table().unstable()).isOne();
            assertThat(result.file("summary.txt")).contains("1 unstable");
            assertThat(result.file("report.html")).contains("1 row changed at every look");
        });
    }

    @Test
    void aRowThatTurnsUnstableInAReplayDoesNotPassForMended() {
        fill("(1, 'a')", "(1, 'b')");
        AtomicInteger lostFixes = new AtomicInteger();
        AtomicInteger version = new AtomicInteger();
        flow.losing((relationship, flowFile) -> {
            if (relationship.equals("waiting") && lostFixes.get() > 0) {
                source.execute("UPDATE t SET v = 'hot " + version.incrementAndGet() + "'");
            }
            return relationship.equals("fixes") && lostFixes.getAndIncrement() == 0;
        });

        assertThat(flow.repair().table().status()).isEqualTo(Status.INCOMPLETE);
    }

    @Test
    void rowsWithoutAKeyAreCheckedByTheirCopies() {
        String create = "CREATE TABLE t (id INT, v VARCHAR(20))";
        source.execute(
                create, "INSERT INTO t VALUES (1, 'a'), (1, 'a'), (1, 'a'), (1, 'a'), (2, 'b'), (2, 'b'), (3, 'c')");
        target.execute(create, "INSERT INTO t VALUES (1, 'a'), (3, 'c'), (3, 'c'), (3, 'c')");
        whileWaiting(round -> {
            if (round == 1) {
                target.execute("INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'b')");
            }
        });

        FlowResult result = flow.withAllDeletes().repair();

        assertThat(result.table().differences()).isEqualTo(new Counts(0, 2, 2));
        assertThat(target.query("SELECT * FROM t ORDER BY id")).isEqualTo(source.query("SELECT * FROM t ORDER BY id"));
    }

    @Test
    void moreRowsThanOneBatchAreEachConfirmedOnce() {
        fill("(0, 'a')", "(0, 'a')");
        source.execute("INSERT INTO t SELECT x, 'a' FROM SYSTEM_RANGE(1, 2500)");

        assertThat(flow.compare().keys("sourceOnly")).hasSize(2500).doesNotHaveDuplicates();
    }

    @Test
    void aLongWaitHoldsNoConnectionAndIsNotTakenForALostChunk() {
        fill("(1, 'a')", "(1, 'b')");
        List<Integer> borrowed = new ArrayList<>();
        whileWaiting(round -> borrowed.add(sourcePool.borrowed() + targetPool.borrowed()));

        FlowResult result = flow.set("Recheck Delay", "7 sec").compare();

        assertThat(borrowed).containsExactly(0);
        assertThat(result.summary().elapsedMillis()).isGreaterThanOrEqualTo(7_000);
        assertThat(result.table().changed()).isOne();
    }

    @Test
    void withoutTheLoopAChunkWaitsInItsOwnQueue() {
        fill("(1, 'a'), (2, 'a')", "(1, 'b'), (2, 'b')");
        flow.runnerOf("Record Writer").removeConnection(CompareAndBisect.WAITING);
        flow.start(false).trigger().step();
        target.execute("UPDATE t SET v = 'a' WHERE id = 1");

        FlowResult result = flow.finish();

        assertThat(result.flowFiles("waiting")).isEmpty();
        assertThat(result.keys("changed")).containsExactly(List.of("2"));
    }

    private void fill(String sourceRows, String targetRows) {
        String create = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20))";
        source.execute(create, "INSERT INTO t VALUES " + sourceRows);
        target.execute(create, "INSERT INTO t VALUES " + targetRows);
    }

    private void whileWaiting(IntConsumer change) {
        AtomicInteger round = new AtomicInteger();
        flow.losing((relationship, flowFile) -> {
            if (relationship.equals("waiting") && flowFile.getAttribute(Attributes.RECHECK) != null) {
                change.accept(round.incrementAndGet());
            }
            return false;
        });
    }
}
