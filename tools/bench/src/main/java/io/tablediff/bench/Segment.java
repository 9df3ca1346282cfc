package io.tablediff.bench;

import io.tablediff.testkit.tables.Sql;
import io.tablediff.testkit.tables.TestTable;
import java.util.List;
import java.util.stream.LongStream;

/** The rows between two positions in key order. The first and the last segment of a table are open. */
record Segment(TestTable table, long from, long to) {
    static Segment whole(TestTable table) {
        return new Segment(table, 0, table.rows);
    }

    List<Segment> split(long parts) {
        return LongStream.range(0, parts)
                .mapToObj(part ->
                        new Segment(table, from + (to - from) * part / parts, from + (to - from) * (part + 1) / parts))
                .toList();
    }

    String condition(Sql sql) {
        String key = table.shape.key(sql).getFirst().name();
        return (from == 0 ? "1 = 1" : key + " >= " + table.shape.boundary(from, table.rows))
                + (to == table.rows ? "" : " AND " + key + " < " + table.shape.boundary(to, table.rows));
    }
}
