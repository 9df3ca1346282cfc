package io.tablediff.bench;

import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Site;
import io.tablediff.testkit.tables.TestTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** reladiff's method without its interpreter: count and sum of a truncated MD5, split 32 ways down to 16,384 rows. */
record Bisection(TestTable table, Workers source, Workers target, Findings found) {
    private static final int FACTOR = 32;
    private static final int THRESHOLD = 16_384;

    static Sample run(TestTable table, int threads) throws SQLException {
        try (Workers source = new Workers(table.sides.source(), threads);
                Workers target = new Workers(table.sides.target(), threads);
                ExecutorService segments = Executors.newFixedThreadPool(threads)) {
            Bisection bisection = new Bisection(table, source, target, new Findings());
            long start = System.nanoTime();
            bisection.narrow(Segment.whole(table), table.rows, segments).join();
            return Sample.since(start, bisection.found.verdict(table.planted()));
        }
    }

    private CompletableFuture<Void> narrow(Segment segment, long rows, ExecutorService segments) {
        if (rows < THRESHOLD) {
            return CompletableFuture.runAsync(() -> compareRows(segment), segments);
        }
        return CompletableFuture.allOf(segment.split(FACTOR).stream()
                .map(part -> CompletableFuture.supplyAsync(() -> rowsIfDifferent(part), segments)
                        .thenCompose(count -> count == 0 ? CompletableFuture.allOf() : narrow(part, count, segments)))
                .toArray(CompletableFuture<?>[]::new));
    }

    private long rowsIfDifferent(Segment segment) {
        Workers.Job<List<String>> checksum = (site, connection) -> {
            List<String> values = new ArrayList<>();
            site.stream(
                    connection,
                    table.checksum(site.sql(), segment.condition(site.sql())),
                    row -> values.addAll(Site.texts(row, 2)));
            return values;
        };
        CompletableFuture<List<String>> pending = source.submit(checksum);
        List<String> inTarget = target.submit(checksum).join();
        List<String> inSource = pending.join();
        return inSource.equals(inTarget)
                ? 0
                : Math.max(Long.parseLong(inSource.getFirst()), Long.parseLong(inTarget.getFirst()));
    }

    private void compareRows(Segment segment) {
        Workers.Job<Set<List<String>>> download = (site, connection) -> {
            List<String> values = table.shape.columns(site.sql()).stream()
                    .map(site.sql()::text)
                    .toList();
            Set<List<String>> rows = new HashSet<>();
            site.stream(
                    connection,
                    "SELECT %s FROM %s WHERE %s"
                            .formatted(String.join(", ", values), table.name, segment.condition(site.sql())),
                    row -> rows.add(Site.texts(row, values.size())));
            return rows;
        };
        CompletableFuture<Set<List<String>>> pending = source.submit(download);
        Set<List<String>> inTarget = target.submit(download).join();
        for (List<String> row : pending.join()) {
            if (!inTarget.remove(row)) {
                found.inSource(row.subList(0, table.shape.keyColumns));
            }
        }
        inTarget.forEach(row -> found.inTarget(row.subList(0, table.shape.keyColumns)));
    }
}
