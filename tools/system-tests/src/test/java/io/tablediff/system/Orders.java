package io.tablediff.system;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The table "orders" with ids from 1, and planted drift in a PostgreSQL target. */
record Orders(int rows) {
    static final int EXTRA_ROWS = 25;

    void fillWithDrift(Pair pair) {
        fill(pair.source());
        fill(pair.target());
        pair.target()
                .execute(
                        "UPDATE orders SET amount = amount + 0.01 WHERE id % 997 = 0",
                        "DELETE FROM orders WHERE id % 997 = 500",
                        "INSERT INTO orders SELECT -id, status, amount, note FROM orders WHERE id <= " + EXTRA_ROWS);
    }

    /** Each planted difference, as "kind id". */
    List<String> planted() {
        return Stream.of(
                        ids().filter(id -> id % 997 == 0).mapToObj(id -> "changed " + id),
                        ids().filter(id -> id % 997 == 500).mapToObj(id -> "sourceOnly " + id),
                        ids().limit(EXTRA_ROWS).mapToObj(id -> "targetOnly " + -id))
                .flatMap(kind -> kind)
                .toList();
    }

    static List<String> reported(Launch.Outcome outcome) throws IOException {
        return outcome.records("differences.jsonl").stream()
                .map((JsonNode record) -> record.path("kind").asText() + " "
                        + record.at("/key/id").asText())
                .toList();
    }

    /** The count and a digest of the rows that meet a condition, worked out by the database alone. */
    static List<String> digest(TestDatabase database, String condition) {
        String hex = "SUBSTR(MD5(CONCAT_WS('|', id, status, amount, COALESCE(note, 'NULL'))), 1, 15)";
        String number = database.engine() == Engine.POSTGRESQL
                ? "('x' || " + hex + ")::bit(60)::bigint"
                : "CAST(CONV(" + hex + ", 16, 10) AS UNSIGNED)";
        return database.query("SELECT COUNT(*), SUM(" + number + ") FROM orders WHERE " + condition)
                .getFirst();
    }

    private LongStream ids() {
        return LongStream.rangeClosed(1, rows);
    }

    private void fill(TestDatabase database) {
        boolean postgresql = database.engine() == Engine.POSTGRESQL;
        String numbers = postgresql ? "generate_series(1, %d) AS numbers (n)" : """
                (WITH RECURSIVE digits (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digits WHERE d < 999)
                 SELECT high.d * 1000 + low.d + 1 AS n FROM digits high, digits low WHERE high.d < %d / 1000) numbers""";
        database.execute(
                "CREATE TABLE orders (id BIGINT PRIMARY KEY, status VARCHAR(12), amount DECIMAL(12, 2), note VARCHAR(40))",
                """
                INSERT INTO orders
                SELECT n, CASE WHEN MOD(n, 3) = 0 THEN 'paid' ELSE 'shipped' END, MOD(n, 9973) * 0.25,
                       CASE WHEN MOD(n, 5) > 0 THEN CONCAT('note ', n) END
                FROM %s ORDER BY n""".formatted(numbers.formatted(rows)),
                postgresql ? "ANALYZE orders" : "ANALYZE TABLE orders");
    }
}
