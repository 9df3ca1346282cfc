package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With default settings, while a consumer replays a busy source's statements on the target some seconds later. */
class FeedIT {
    private static final int ROWS = 20_000;
    private static final int DRIFTED = 100;
    private static final String ALL = "SELECT id, v FROM t ORDER BY id";

    /** Fifty changes a second, none of which can be applied twice or left out without showing. */
    private static final class Feed implements AutoCloseable {
        private final ScheduledExecutorService producer = Executors.newSingleThreadScheduledExecutor();
        private final ScheduledExecutorService consumer = Executors.newSingleThreadScheduledExecutor();
        private final List<String> halts = new CopyOnWriteArrayList<>();
        private final SplittableRandom random = new SplittableRandom(1);
        private final Connection source;
        private final Connection target;
        private int inserted = ROWS;
        private int deleted = ROWS / 2;

        Feed(Pair pair, Duration lag) throws SQLException {
            source = pair.source().connect();
            target = pair.target().connect();
            producer.scheduleAtFixedRate(
                    () -> {
                        String change = next();
                        run(source, change);
                        consumer.schedule(() -> run(target, change), lag.toMillis(), TimeUnit.MILLISECONDS);
                    },
                    0,
                    20,
                    TimeUnit.MILLISECONDS);
            Uninterruptibles.sleepUninterruptibly(lag);
        }

        /** The drifted rows are those whose id is a multiple of 100, up to half of the table. */
        private String next() {
            return switch (random.nextInt(3)) {
                case 0 -> "INSERT INTO t VALUES (" + ++inserted + ", 0)";
                case 1 -> "DELETE FROM t WHERE id = " + ++deleted;
                default -> "UPDATE t SET v = v + 1 WHERE id = " + (100 * random.nextInt(100) + random.nextInt(1, 100));
            };
        }

        private void run(Connection connection, String change) {
            try (Statement statement = connection.createStatement()) {
                if (statement.executeUpdate(change) != 1) {
                    halts.add(change + " found no row");
                }
            } catch (SQLException e) {
                halts.add(change + ": " + e);
            }
        }

        /** Lets the consumer catch up. */
        @Override
        public void close() throws SQLException {
            producer.close();
            consumer.close();
            source.close();
            target.close();
            assertThat(halts).as("what would have halted the consumer").isEmpty();
        }
    }

    @Test
    void exactlyTheDriftIsRepairedBehindAShortLag() throws IOException, SQLException {
        exactlyTheDriftIsReportedAndRepaired(Engine.POSTGRESQL, 2);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 30", "MYSQL, 2", "MYSQL, 30"})
    void exactlyTheDriftIsReportedAndRepaired(Engine engine, int lagSeconds) throws IOException, SQLException {
        SharedSandbox.server();
        try (Pair pair = Pair.empty(engine, engine)) {
            fill(pair.source());
            fill(pair.target());
            pair.target()
                    .execute(
                            "UPDATE t SET v = -1 WHERE MOD(id, 200) = 0 AND id <= " + ROWS / 2,
                            "DELETE FROM t WHERE MOD(id, 200) = 100 AND id <= " + ROWS / 2);
            List<String> planted = IntStream.rangeClosed(1, DRIFTED)
                    .mapToObj(row -> (row % 2 == 0 ? "changed " : "sourceOnly ") + 100 * row)
                    .toList();

            try (Feed feed = new Feed(pair, Duration.ofSeconds(lagSeconds))) {
                Launch.Outcome compared = pair.run("Tables=t").finish().expect(1, "different");
                Launch.Outcome repaired = pair.run("Tables=t", "Delete From Target=true")
                        .repairing()
                        .finish()
                        .expect(0, "repaired");

                assertThat(Orders.reported(compared)).containsExactlyInAnyOrderElementsOf(planted);
                assertThat(Orders.reported(repaired)).containsExactlyInAnyOrderElementsOf(planted);
                assertThat(repaired.records("undo.jsonl")).hasSize(DRIFTED);
            }

            assertThat(pair.target().query(ALL)).isEqualTo(pair.source().query(ALL));
        }
    }

    private static void fill(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                IntStream.rangeClosed(1, ROWS)
                        .mapToObj(id -> "(" + id + ", 0)")
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
    }
}
