package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.run.Agenda;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that are interrupted, changed or starved. */
class CheckpointTest {
    private static Tables drifted() {
        Tables tables = Tables.on(Engine.H2).numbered(100);
        tables.source().execute("UPDATE t SET v = 0 WHERE MOD(id, 10) = 0", "DELETE FROM t WHERE id IN (5, 55, 95)");
        tables.flow().set("Chunk Size", "10").withAllDeletes();
        return tables;
    }

    private static boolean hasSummary(TestFlow flow) {
        return flow.state().keySet().stream().anyMatch(key -> key.startsWith("ended."));
    }

    private static void interrupt(TestFlow flow) {
        flow.start(true).trigger().step().step().step();
    }

    @ParameterizedTest
    @ValueSource(strings = {"chunks", "fixes", "waiting"})
    void oneTriggerFinishesTheRunAlthoughFlowFilesAreLost(String queue) {
        try (Tables tables = drifted()) {
            AtomicInteger losses = new AtomicInteger(2);
            TableSummary table = tables.flow()
                    .losing((relationship, flowFile) -> relationship.equals(queue) && losses.getAndDecrement() > 0)
                    .repair()
                    .table();
            assertThat(table.status()).isEqualTo(Status.REPAIRED);
            assertThat(List.of(table.sourceRows(), table.targetRows())).containsExactly(97L, 100L);
            assertThat(table.repairs()).containsEntry(Outcome.APPLIED, new Counts(10, 0, 3));
            tables.assertSame("SELECT * FROM t ORDER BY id");
        }
    }

    @Test
    void rowsThatLeaveTheSourceBeforeLostFixesAreFoundAgainDoNotPassTheGuard() {
        try (Tables tables = drifted()) {
            AtomicInteger losses = new AtomicInteger(3);
            TestFlow flow = tables.flow().set("Max Delete Percent", "10").losing((relationship, flowFile) -> {
                int left = relationship.equals("waiting") ? losses.decrementAndGet() : -1;
                if (left == 0) {
                    tables.source().execute("DELETE FROM t WHERE id < 90");
                }
                return left >= 0;
            });
            assertThat(flow.repair().table().status()).isEqualTo(Status.FAILED);
            assertThat(tables.inTarget("SELECT COUNT(*) FROM t")).isEqualTo("[[100]]");
        }
    }

    @Test
    void waitingFixesThatAreAlwaysLostFailTheTable() {
        try (Tables tables = drifted()) {
            TableSummary table = tables.flow()
                    .losing((relationship, flowFile) -> relationship.equals("waiting"))
                    .repair()
                    .table();

            assertThat(table.status()).isEqualTo(Status.FAILED);
            assertThat(table.error()).contains("lost again and again");
            assertThat(tables.inTarget("SELECT COUNT(*) FROM t")).isEqualTo("[[100]]");
        }
    }

    @Test
    void regularTriggersDoNotPutOffTheStallTimeout() {
        try (Tables tables = drifted()) {
            TestFlow flow = tables.flow()
                    .set("Stall Timeout", "6 sec")
                    .start(false)
                    .trigger()
                    .step();
            for (int tick = 0; !hasSummary(flow) && tick < 60; tick++) {
                flow.trigger();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            }
            assertThat(hasSummary(flow)).isTrue();
            assertThat(flow.finish().summary().status()).isEqualTo(Status.INCOMPLETE);
        }
    }

    @Test
    void errorInAChunkFailsItsTable() {
        try (Tables tables = drifted()) {
            TestPool target = TestPool.of(tables.target());
            try (TestFlow flow = new TestFlow(TestPool.of(tables.source()), target)
                    .set("Tables", "t")
                    .start(false)
                    .trigger()) {
                target.wrapConnections(connection -> {
                    assertThatCode(connection::close).doesNotThrowAnyException();
                    throw new NoClassDefFoundError("a part of the driver");
                });
                assertThat(flow.finish().table().error()).contains("NoClassDefFoundError");
            }
        }
    }

    @Test
    void triggerAfterARestartResumes() {
        try (Tables tables = drifted()) {
            interrupt(tables.flow());
            FlowResult result = tables.flow().set("Batch Size", "3").repair();
            assertThat(result.summary().resumedChunks()).isEqualTo(3);
            assertThat(result.flowFiles("chunks")).isEmpty();
            assertThat(result.table().differences()).isEqualTo(new Counts(10, 0, 3));
            assertThat(tables.flow().state()).containsOnlyKeys("version", "activity");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void changeOfSettingsOrColumnsDiscardsTheCheckpointAndSaysSo(boolean settings) {
        try (Tables tables = drifted()) {
            interrupt(tables.flow());
            if (settings) {
                tables.flow().set("Row Filter", "id <= 60");
            } else {
                tables.both("ALTER TABLE t ADD w INT");
            }
            FlowResult first = tables.flow().repair();
            assertThat(first.summary().status()).isEqualTo(Status.INCOMPLETE);
            RunSummary second = tables.flow().finish().summary();
            assertThat(second.notes())
                    .singleElement()
                    .asString()
                    .contains(first.summary().run(), "discarded");
            assertThat(second.status()).isEqualTo(Status.REPAIRED);
            assertThat(tables.inTarget("SELECT COUNT(*) FROM t WHERE id = 95")).isEqualTo(settings ? "[[1]]" : "[[0]]");
        }
    }

    @Test
    void triggerForAnotherTableWaitsForTheLiveRun() {
        try (Tables tables = drifted().both("CREATE TABLE u (id INT)")) {
            TestFlow flow = tables.flow().set("Tables", "${name}").start(false);
            assertThat(flow.trigger(Map.of("name", "t"))).isTrue();
            assertThat(flow.trigger(Map.of("name", "u"))).isFalse();
            assertThat(flow.finish().table().changed()).isEqualTo(10);
            assertThat(flow.trigger(Map.of("name", "u"))).isTrue();
            assertThat(flow.finish().table().table()).isEqualTo("U");
        }
    }

    @Test
    void runThatNothingWorksOnEndsAsIncomplete() {
        try (Tables tables = drifted()) {
            TableSummary table = tables.flow()
                    .set("Stall Timeout", "1 sec")
                    .losing((relationship, flowFile) -> relationship.equals("mismatch"))
                    .compare()
                    .table();
            assertThat(table.status()).isEqualTo(Status.INCOMPLETE);
            assertThat(table.error()).contains("Stall Timeout");
        }
    }

    @Test
    void tableOfManyChunksKeepsTheStateSmall() {
        try (Tables tables = Tables.on(Engine.H2).numbered(10_500)) {
            TestFlow flow = tables.flow().set("Chunk Size", "1").start(false).trigger();
            assertThat(Json.read(flow.state().get("table.0"), JsonNode.class).path("chunks"))
                    .hasSize(Agenda.MOST_OPEN_CHUNKS);
            assertThat(flow.state().toString()).hasSizeLessThan(50_000);
            TableSummary table = flow.finish().table();
            assertThat(table.chunks()).isBetween(5_000, 10_000);
            assertThat(table.sourceRows()).isEqualTo(10_500);
        }
    }

    @Test
    void queryTimeoutFailsTheTableAndStoppingCancelsTheQuery() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(1)) {
            TestFlow flow = tables.flow().set("Row Filter", "pg_sleep(600) IS NULL");
            flow.start(false).trigger();
            CompletableFuture<TestFlow> stuck = CompletableFuture.supplyAsync(flow::step);
            while (tables.target()
                    .query("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                    .isEmpty()) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
            flow.stop();
            assertThat(stuck).succeedsWithin(Duration.ofMinutes(1));
            assertThat(flow.set("Query Timeout", "1 sec")
                            .start(false)
                            .finish()
                            .table()
                            .error())
                    .contains("canceling statement");
        }
    }
}
