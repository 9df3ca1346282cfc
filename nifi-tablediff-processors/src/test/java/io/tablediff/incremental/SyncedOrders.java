package io.tablediff.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.nifi.FlowResult;
import io.tablediff.nifi.TestFlow;
import io.tablediff.nifi.TestPool;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table of 200 orders that were last changed long ago, its empty copy, and a flow that syncs them. */
final class SyncedOrders implements AutoCloseable {
    static final String TIMESTAMPS = "Timestamp Columns";
    static final String HISTORY = "History Table";

    final TestDatabase source;
    final TestDatabase target;
    final TestFlow flow;

    SyncedOrders(Engine engine, String method) {
        assumeTrue(engine.isAvailable());
        source = engine.createDatabase();
        target = engine.createDatabase();
        source.execute(definition(engine));
        target.execute(definition(engine));
        source.execute(IntStream.rangeClosed(1, 200)
                .mapToObj(id -> "(" + id + ", 'new', '2020-01-01 00:00:00')")
                .collect(Collectors.joining(", ", "INSERT INTO orders (id, note, updated_at) VALUES ", "")));
        if (method.equals(HISTORY)) {
            source.execute(documentedTriggers(engine));
            source.execute(update(1, "logged"));
        }
        flow = flowTo(TestPool.of(target), method);
    }

    TestFlow flowTo(TestPool copy, String method) {
        return new TestFlow(TestPool.of(source), copy)
                .set(Map.of(
                        "Tables",
                        "orders",
                        "Change Detection",
                        method,
                        TIMESTAMPS,
                        "updated_at, deleted_at",
                        HISTORY,
                        "change_log",
                        "Late Commit Allowance",
                        "0",
                        "Delete From Target",
                        "true"));
    }

    /** After the first run. */
    static SyncedOrders synced(Engine engine, String method) {
        SyncedOrders orders = new SyncedOrders(engine, method);
        orders.assertRepair("full", Status.REPAIRED);
        return orders;
    }

    static String definition(Engine engine) {
        String time =
                engine == Engine.MYSQL || engine == Engine.MARIADB ? "timestamp(6)" : "timestamp(6) with time zone";
        return "CREATE TABLE orders (id int PRIMARY KEY, note varchar(40), updated_at %s NULL, deleted_at %s NULL)"
                .formatted(time, time);
    }

    static String update(int id, String note) {
        return "UPDATE orders SET note = '" + note + "', updated_at = CURRENT_TIMESTAMP(6) WHERE id = " + id;
    }

    static String insert(int id) {
        return "INSERT INTO orders (id, note, updated_at) VALUES (" + id + ", 'added', CURRENT_TIMESTAMP(6))";
    }

    static List<String> documentedTriggers(Engine engine) {
        try {
            Matcher block = Pattern.compile(
                            "(?s)### " + (engine == Engine.POSTGRESQL ? "PostgreSQL" : "MySQL") + ".*?```sql\n(.*?)```")
                    .matcher(Files.readString(Path.of("../docs/incremental.md")));
            assertThat(block.find()).isTrue();
            return List.of(block.group(1).split("\n\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A transaction that has run the statement and is still open. */
    Connection begin(String statement) throws SQLException {
        Connection connection = source.connect();
        connection.setAutoCommit(false);
        try (Statement running = connection.createStatement()) {
            running.execute(statement);
        }
        return connection;
    }

    FlowResult assertRepair(String coverage, Status status) {
        FlowResult result = flow.repair();
        assertThat(result.table())
                .as("%s", result.summary())
                .returns(coverage, table -> table.coverage().label())
                .returns(status, TableSummary::status);
        return result;
    }

    void assertSameRows() {
        // H2 prints one instant with the offset that it was written with.
        String all =
                "SELECT id, note, EXTRACT(MICROSECOND FROM updated_at), EXTRACT(MICROSECOND FROM deleted_at) FROM orders ORDER BY id";
        assertThat(target.query(all)).isEqualTo(source.query(all));
    }

    @Override
    public void close() {
        flow.close();
        source.close();
        target.close();
    }
}
