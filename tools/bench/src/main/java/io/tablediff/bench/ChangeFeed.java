package io.tablediff.bench;

import io.tablediff.testkit.tables.Drift;
import io.tablediff.testkit.tables.Site;
import io.tablediff.testkit.tables.Sql;
import io.tablediff.testkit.tables.TestTable;
import java.sql.SQLException;
import java.util.List;

/**
 * What an incremental run reads in the source, for as long as this is open.
 *
 * @param logging the statements that do what a trigger would after a change
 */
record ChangeFeed(TestTable table, List<String> settings, List<String> logging, String removal)
        implements AutoCloseable {
    static ChangeFeed timestamps(TestTable table) {
        Site source = table.sides.source();
        source.execute(List.of("CREATE INDEX by_time ON " + table.name + " (created_at)"));
        return new ChangeFeed(
                table,
                List.of("Change Detection=Timestamp Columns", "Timestamp Columns=created_at", "Local Time Zone=UTC"),
                List.of(),
                "DROP INDEX by_time" + source.sql().pick("", " ON " + table.name, ""));
    }

    static ChangeFeed history(TestTable table) {
        Site source = table.sides.source();
        Sql sql = source.sql();
        String identity = "GENERATED ALWAYS AS IDENTITY";
        source.execute(List.of("""
                CREATE TABLE change_log (id BIGINT %s PRIMARY KEY, table_name VARCHAR(130), row_key VARCHAR(200),
                    changed_at %s DEFAULT CURRENT_TIMESTAMP(6))""".formatted(
                        sql.pick(identity, "AUTO_INCREMENT", identity),
                        sql.pick("TIMESTAMPTZ", "TIMESTAMP(6)", "TIMESTAMP WITH TIME ZONE"))));
        List<String> parts = table.shape.key(sql).stream().map(sql::text).toList();
        String key = parts.size() == 1
                ? parts.getFirst()
                : "CONCAT('[\"', " + String.join(", '\", \"', ", parts) + ", '\"]')";
        String log = "INSERT INTO change_log (table_name, row_key) SELECT '%1$s', %2$s FROM %1$s WHERE %3$s"
                .formatted(table.name, key, Drift.RECENT.anyRow(table.rows));
        return new ChangeFeed(
                table,
                List.of("Change Detection=History Table", "History Table=change_log"),
                List.of(log),
                "DROP TABLE change_log");
    }

    void change() throws SQLException {
        table.plant(Drift.RECENT);
        table.sides.source().execute(logging);
    }

    @Override
    public void close() {
        table.sides.source().execute(List.of(removal));
    }
}
