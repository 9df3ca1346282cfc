package io.tablediff.bench;

import io.tablediff.testkit.tables.TestTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The limits for comparing: both tables are read in ranges, and nothing is compared. */
final class BareReads {
    private static final long RANGE_ROWS = 50_000;

    private BareReads() {}

    /** The databases visit each row and send none. */
    static Sample scan(TestTable table, int threads) throws SQLException {
        return read(table, threads, "COUNT(*), SUM(qty)", 2);
    }

    /** Every value crosses JDBC. */
    static Sample stream(TestTable table, int threads) throws SQLException {
        return read(
                table,
                threads,
                "*",
                table.shape.columns(table.sides.source().sql()).size());
    }

    private static Sample read(TestTable table, int threads, String values, int columns) throws SQLException {
        try (Workers source = new Workers(table.sides.source(), threads);
                Workers target = new Workers(table.sides.target(), threads)) {
            long start = System.nanoTime();
            List<CompletableFuture<Segment>> reads = new ArrayList<>();
            for (Segment segment : Segment.whole(table).split(Math.max(threads, table.rows / RANGE_ROWS))) {
                Workers.Job<Segment> read = (site, connection) -> {
                    site.stream(
                            connection,
                            "SELECT %s FROM %s WHERE %s".formatted(values, table.name, segment.condition(site.sql())),
                            row -> {
                                for (int column = 1; column <= columns; column++) {
                                    row.getObject(column);
                                }
                            });
                    return segment;
                };
                reads.add(source.submit(read));
                reads.add(target.submit(read));
            }
            reads.forEach(CompletableFuture::join);
            return Sample.since(start, "");
        }
    }
}
