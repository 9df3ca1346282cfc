package io.tablediff.testkit.tables;

import io.tablediff.testkit.Engine;
import java.util.List;

/** The SQL that the engines spell differently. Expressions give the same value on all of them. */
public record Sql(Engine engine) {
    /** A table whose column i counts from first to last. */
    public String numbers(long first, long last) {
        String form = switch (engine) {
            case POSTGRESQL -> "generate_series(%d::bigint, %d) AS numbers (i)";
            case MYSQL ->
                "(WITH RECURSIVE c (i) AS (SELECT %d UNION ALL SELECT i + 1 FROM c WHERE i < %d) SELECT i FROM c) numbers";
            case MARIADB -> "(SELECT seq AS i FROM seq_%d_to_%d) numbers";
            case H2 -> "(SELECT x AS i FROM SYSTEM_RANGE(%d, %d)) numbers";
        };
        return form.formatted(first, last);
    }

    public String type(String standard) {
        return switch (standard) {
            case "TIMESTAMP(6)" -> pick(standard, "DATETIME(6)", standard);
            case "UUID" -> pick(standard, "CHAR(36)", standard);
            case "CLOB" -> pick("TEXT", "LONGTEXT", standard);
            case "BLOB" -> pick("BYTEA", "LONGBLOB", standard);
            default -> standard;
        };
    }

    public String quotient(String number, long divisor) {
        return "(" + number + pick(" / ", " DIV ", " / ") + divisor + ")";
    }

    public String md5(String number) {
        return pick("MD5(%s::text)", "MD5(%s)", "RAWTOHEX(HASH('MD5', CAST(%s AS VARCHAR)))")
                .formatted(number);
    }

    public String uuid(String number) {
        return pick(
                        "%s::uuid",
                        "INSERT(INSERT(INSERT(INSERT(%s, 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')",
                        "CAST(%s AS UUID)")
                .formatted(md5(number));
    }

    public String bytes(String hex) {
        return pick("DECODE(%s, 'hex')", "UNHEX(%s)", "STRINGTOUTF8(%s)").formatted(hex);
    }

    public String timestamp(String microseconds) {
        return pick(
                        "TIMESTAMP '2024-01-01 00:00:00' + (%s) * INTERVAL '1 microsecond'",
                        "TIMESTAMP '2024-01-01 00:00:00' + INTERVAL (%s) MICROSECOND",
                        "DATEADD(MICROSECOND, %s, TIMESTAMP '2024-01-01 00:00:00')")
                .formatted(microseconds);
    }

    public String date(String days) {
        return pick(
                        "DATE '2024-01-01' + (%s)::int",
                        "DATE '2024-01-01' + INTERVAL (%s) DAY", "DATEADD(DAY, %s, DATE '2024-01-01')")
                .formatted(days);
    }

    /** A column's value as text. */
    public String text(Shape.Column column) {
        String form = switch (column.type()) {
            case "TIMESTAMP(6)" ->
                pick("TO_CHAR(%s, 'YYYY-MM-DD HH24:MI:SS.US')", "CAST(%s AS CHAR)", "CAST(%s AS VARCHAR)");
            case "BLOB" -> pick("ENCODE(%s, 'hex')", "LOWER(HEX(%s))", "RAWTOHEX(CAST(%s AS VARBINARY))");
            default -> pick("%s::text", "CAST(%s AS CHAR)", "CAST(%s AS VARCHAR)");
        };
        return form.formatted(column.name());
    }

    public String rowText(List<Shape.Column> columns) {
        List<String> values = columns.stream()
                .map(column -> "COALESCE(" + text(column) + ", '<null>')")
                .toList();
        String joined = String.join(" || '|' || ", values);
        return pick(joined, "CONCAT_WS('|', " + String.join(", ", values) + ")", joined);
    }

    /** The end of a text's MD5, as a number. */
    public String truncatedMd5(String text) {
        return pick(
                        "('x' || SUBSTRING(MD5(%s), 18))::bit(60)::bigint",
                        "CAST(CONV(SUBSTRING(MD5(%s), 18), 16, 10) AS UNSIGNED)",
                        "CAST(SUBSTRING(HASH('MD5', %s) FROM 9) AS BIGINT)")
                .formatted(text);
    }

    public String placeholder(Shape.Column column) {
        return column.type().equals("UUID") ? pick("?::uuid", "?", "?") : "?";
    }

    public String analyze(String table) {
        return pick("VACUUM ANALYZE ", "ANALYZE TABLE ", "ANALYZE TABLE ") + table;
    }

    public String pick(String postgresql, String mysql, String h2) {
        return switch (engine) {
            case POSTGRESQL -> postgresql;
            case MYSQL, MARIADB -> mysql;
            case H2 -> h2;
        };
    }
}
