package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.tablediff.connection.Sessions;
import io.tablediff.dialect.AnyDatabase;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A repair beside an application that holds locks. */
class GivingWayTest {
    private static final int ROWS = 6_000;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aLockedRowHoldsUpNoOtherAndIsMendedLater(Engine engine) throws Exception {
        try (Tables tables = Tables.on(engine).numbered(100);
                ExecutorService background = Executors.newSingleThreadExecutor();
                Connection user = tables.target().connect();
                Statement statement = user.createStatement()) {
            tables.target().execute("UPDATE t SET v = 0");
            user.setAutoCommit(false);
            statement.execute("SELECT * FROM t WHERE id = 100 FOR UPDATE");

            Future<FlowResult> repair = background.submit(() -> tables.flow().repair());
            Instant deadline = Instant.now().plusSeconds(20);
            while (tables.target().query("SELECT id FROM t WHERE v = 0").size() > 1) {
                assertThat(Instant.now()).as("the other rows are mended").isBefore(deadline);
                Thread.sleep(50);
            }
            statement.execute("SELECT * FROM t WHERE id = 1 FOR UPDATE NOWAIT");
            user.commit();

            assertThat(repair.get().table().repairs()).containsEntry(Outcome.APPLIED, new Counts(100, 0, 0));
        }
    }

    @Test
    void aRowThatStaysLockedFailsInTheEnd() throws SQLException {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(2);
                Connection user = tables.target().connect();
                Statement statement = user.createStatement()) {
            tables.target().execute("UPDATE t SET v = 0");
            user.setAutoCommit(false);
            statement.execute("SELECT * FROM t WHERE id = 2 FOR UPDATE");

            FlowResult result = tables.flow().set("Query Timeout", "1 sec").repair();

            assertThat(result.records("applied")).hasSize(1);
            assertThat(result.content("failed")).contains("holds a lock");
        }
    }

    /** The application writes a column that is not compared, in a parent and then in two of the rows that refer to one. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void anApplicationIsNeverADeadlockVictimAndNeverWaitsASecond(Engine engine) throws Exception {
        try (Tables tables = Tables.on(engine).numbered(ROWS).both("ALTER TABLE t ADD hits INT DEFAULT 0");
                ExecutorService background = Executors.newSingleThreadExecutor();
                Connection user = tables.target().connect();
                Statement statement = user.createStatement()) {
            tables.target()
                    .execute(
                            "CREATE TABLE parent (id INT PRIMARY KEY, hits INT)",
                            "INSERT INTO parent SELECT id, 0 FROM t",
                            "UPDATE t SET v = 1",
                            "ALTER TABLE t ADD FOREIGN KEY (v) REFERENCES parent (id)");
            user.setAutoCommit(false);
            Random random = new Random(1);
            Duration longest = Duration.ZERO;

            Future<FlowResult> repair = background.submit(() -> tables.flow()
                    .set("Excluded Columns", "hits")
                    .set("Max Update Percent", "100")
                    .repair());
            while (!repair.isDone()) {
                int first = 1 + random.nextInt(ROWS);
                for (String row : List.of(
                        "parent SET hits = hits + 1 WHERE id = " + first,
                        "t SET hits = hits + 1 WHERE id = " + first,
                        "t SET hits = hits + 1 WHERE id = " + Math.max(1, first - random.nextInt(100)))) {
                    Stopwatch waited = Stopwatch.createStarted();
                    statement.execute("UPDATE " + row);
                    longest = Comparators.max(longest, waited.elapsed());
                    Thread.sleep(1);
                }
                user.commit();
            }

            assertThat(repair.get().table().status()).isEqualTo(Status.REPAIRED);
            assertThat(longest).isLessThan(Duration.ofSeconds(1));
        }
    }

    /** Only one task at a time may hold large rows, and only one may write a table that has no unique key. */
    @Test
    void aTaskThatWaitsItsTurnForLargeRowsHoldsNoLock() throws Exception {
        try (Tables tables = Tables.on(Engine.POSTGRESQL);
                TestFlow other = TestFlow.between(tables.source(), tables.target());
                ExecutorService background = Executors.newCachedThreadPool()) {
            tables.source()
                    .execute(
                            "CREATE TABLE t (id INT PRIMARY KEY, body TEXT NOT NULL)",
                            "INSERT INTO t VALUES (1, repeat('x', 2000000)), (2, '')");
            tables.target().execute("CREATE TABLE t (id INT, body TEXT NOT NULL)");
            List<String> lines = tables.flow()
                    .set("Excluded Columns", "body")
                    .compare()
                    .file("differences.jsonl")
                    .lines()
                    .sorted()
                    .toList();
            Future<FlowResult> large;
            try (Sessions holder = AnyDatabase.sessions(tables.source()::connect)) {
                holder.admitLargeRows();
                large = background.submit(() -> tables.flow().apply(lines.getFirst()));
                while (!large.isDone()
                        && Thread.getAllStackTraces().values().stream()
                                .flatMap(Stream::of)
                                .noneMatch(frame -> frame.getMethodName().equals("admitLargeRows"))) {
                    Thread.sleep(20);
                }

                assertThat(background
                                .submit(() -> other.set("Tables", "t").apply(lines.getLast()))
                                .get(20, TimeUnit.SECONDS)
                                .records("applied"))
                        .hasSize(1);
                assertThat(large).isNotDone();
            }
            assertThat(large.get().records("applied")).hasSize(1);
        }
    }
}
