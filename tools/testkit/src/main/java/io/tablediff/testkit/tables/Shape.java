package io.tablediff.testkit.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** The kinds of table. A row is a function of its number n, which is kept in id. The key columns come first. */
public enum Shape {
    ORDERS(1, 1),
    WIDE(1, 10),
    UUID(1, 1),
    COMPOSITE(2, 1),
    LARGE(1, 200);

    public static final int FEWEST_ROWS = 1000;
    private static final int WIDE_COLUMNS = 100;
    private static final int LINES_PER_ACCOUNT = 100;

    public final int keyColumns;
    private final int weight;

    /** The type is in standard SQL, and the value is an expression of n. */
    public record Column(String name, String type, String value) {}

    Shape(int keyColumns, int weight) {
        this.keyColumns = keyColumns;
        this.weight = weight;
    }

    /** The rows that take about as many bytes as this many orders. */
    public long rowsLike(long orders) {
        return Math.max(FEWEST_ROWS, orders / weight);
    }

    public List<Column> columns(Sql sql) {
        List<Column> columns = new ArrayList<>(orders(sql));
        switch (this) {
            case ORDERS -> {}
            case UUID -> columns.addFirst(new Column("order_key", "UUID", sql.uuid("n")));
            case COMPOSITE ->
                columns.addAll(
                        0,
                        List.of(
                                new Column(
                                        "account",
                                        "VARCHAR(20)",
                                        "CONCAT('account', " + sql.quotient("n", LINES_PER_ACCOUNT) + " + 10000000)"),
                                new Column("line", "INT", "MOD(n, " + LINES_PER_ACCOUNT + ")")));
            case LARGE ->
                columns.addAll(List.of(
                        new Column("body", "CLOB", "REPEAT(" + sql.md5("n") + ", 512)"),
                        new Column("picture", "BLOB", sql.bytes("REPEAT(" + sql.md5("n") + ", 1024)"))));
            case WIDE -> {
                List<Column> models = orders(sql);
                for (int i = models.size(); i < WIDE_COLUMNS; i++) {
                    Column model = models.get(i % models.size());
                    columns.add(new Column(model.name() + "_" + i, model.type(), model.value()));
                }
            }
        }
        return columns;
    }

    public List<Column> key(Sql sql) {
        return columns(sql).subList(0, keyColumns);
    }

    /** A literal for the first key column that has about this many of the rows before it. */
    public String boundary(long position, long rows) {
        return switch (this) {
            case UUID -> "'%08x-0000-0000-0000-000000000000'".formatted((position << 32) / rows);
            case COMPOSITE -> "'account" + (position / LINES_PER_ACCOUNT + 10_000_000) + "'";
            case ORDERS, WIDE, LARGE -> Long.toString(position + 1);
        };
    }

    public static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    private static List<Column> orders(Sql sql) {
        return List.of(
                new Column("id", "BIGINT", "n"),
                new Column("customer_id", "INT", "MOD(n * 7919, 1000003)"),
                new Column(
                        "status",
                        "VARCHAR(12)",
                        "CASE MOD(n, 3) WHEN 0 THEN 'paid' WHEN 1 THEN 'shipped' ELSE 'delivered' END"),
                new Column("amount", "DECIMAL(12, 2)", "MOD(n * 31, 999983) * 0.01"),
                new Column("qty", "INT", "MOD(n, 17) + 1"),
                new Column("email", "VARCHAR(80)", "CONCAT('customer', MOD(n * 7919, 1000003), '@example.com')"),
                new Column(
                        "note",
                        "VARCHAR(200)",
                        "CASE WHEN MOD(n, 5) > 0 THEN CONCAT(%1$s, ' ', REPEAT('leave it', 4)) END"
                                .formatted(sql.md5("n"))),
                new Column("created_at", "TIMESTAMP(6)", sql.timestamp("n * 1000003")),
                new Column("ship_date", "DATE", sql.date("MOD(n, 700)")));
    }
}
