package io.tablediff.bench;

import io.tablediff.testkit.tables.Drift;
import io.tablediff.testkit.tables.Shape;
import io.tablediff.testkit.tables.Site;
import io.tablediff.testkit.tables.Sql;
import io.tablediff.testkit.tables.TestTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The limit for repairing: the same writes in committed batches of 100, with no checks. Only the writing is timed. */
record BareWrites(TestTable table, Segment segment, Connection target, AtomicLong nanos) {
    private static final int BATCH_SIZE = 100;

    static Sample run(TestTable table, int threads) throws SQLException {
        try (Workers workers = new Workers(table.sides.target(), threads)) {
            List<CompletableFuture<Long>> parts = Segment.whole(table).split(threads).stream()
                    .map(segment -> workers.submit((site, connection) ->
                            new BareWrites(table, segment, connection, new AtomicLong()).repair()))
                    .toList();
            long longest =
                    parts.stream().mapToLong(CompletableFuture::join).max().orElseThrow();
            return new Sample(Duration.ofNanos(longest).toMillis(), OptionalLong.empty(), "");
        }
    }

    private long repair() throws SQLException {
        Sql sql = table.sides.target().sql();
        List<Shape.Column> columns = table.shape.columns(sql);
        List<Shape.Column> key = table.shape.key(sql);
        String byKey = key.stream()
                .map(column -> column.name() + " = " + sql.placeholder(column))
                .collect(Collectors.joining(" AND ", " WHERE ", ""));
        String placeholders = columns.stream().map(sql::placeholder).collect(Collectors.joining(", "));
        Drift.Rows rows = table.differing();
        copy(table.sides.target(), Shape.names(key), rows.targetOnly(), "DELETE FROM " + table.name + byKey);
        copy(
                table.sides.source(),
                "qty, " + Shape.names(key),
                rows.changed(),
                "UPDATE " + table.name + " SET qty = ?" + byKey);
        copy(
                table.sides.source(),
                Shape.names(columns),
                rows.sourceOnly(),
                "INSERT INTO " + table.name + " VALUES (" + placeholders + ")");
        return nanos.get();
    }

    private void copy(Site from, String values, String condition, String write) throws SQLException {
        List<List<@Nullable Object>> batch = new ArrayList<>();
        try (PreparedStatement statement = target.prepareStatement(write)) {
            from.stream(
                    "SELECT %s FROM %s WHERE %s AND %s"
                            .formatted(values, table.name, condition, segment.condition(from.sql())),
                    row -> {
                        List<@Nullable Object> parameters = new ArrayList<>();
                        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                            parameters.add(row.getObject(column));
                        }
                        batch.add(parameters);
                        if (batch.size() == BATCH_SIZE) {
                            flush(statement, batch);
                        }
                    });
            flush(statement, batch);
        }
    }

    private void flush(PreparedStatement statement, List<List<@Nullable Object>> batch) throws SQLException {
        long start = System.nanoTime();
        for (List<@Nullable Object> parameters : batch) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            statement.addBatch();
        }
        statement.executeBatch();
        target.commit();
        nanos.addAndGet(System.nanoTime() - start);
        batch.clear();
    }
}
