package io.tablediff.property;

import com.google.common.base.Splitter;
import io.tablediff.dialect.AnyEngine;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;

/** Column types that hold the same values on all engines, with random values and the smallest edits to them. */
enum Family {
    INTEGER("BIGINT"),
    SMALL_INTEGER("INT|BIGINT"),
    DECIMAL("DECIMAL(12, 2)|DECIMAL(15, 4)", "postgresql NUMERIC|NUMERIC(12, 2)", "h2 DECFLOAT|NUMERIC(12, 2)"),
    DOUBLE("DOUBLE PRECISION"),
    FLOAT("REAL|DOUBLE PRECISION", "mysql FLOAT|DOUBLE", "mariadb FLOAT|DOUBLE"),
    BOOLEAN("BOOLEAN"),
    TEXT(
            "VARCHAR(40)",
            "postgresql TEXT|VARCHAR(40) COLLATE \"C\"|VARCHAR(40) COLLATE \"en-x-icu\"|CITEXT",
            "mysql VARCHAR(40)|VARCHAR(40) COLLATE utf8mb4_0900_bin|VARCHAR(40) COLLATE utf8mb4_bin|VARCHAR(40) CHARSET latin1",
            "mariadb VARCHAR(40) CHARSET utf8mb4|VARCHAR(40) COLLATE utf8mb4_nopad_bin|VARCHAR(40) CHARSET latin1",
            "h2 VARCHAR(40)|VARCHAR_IGNORECASE(40)",
            "sqlite TEXT|TEXT COLLATE NOCASE",
            "hsqldb VARCHAR(40)|VARCHAR(40) COLLATE SQL_TEXT_UCC"),
    PADDED_TEXT("CHAR(20)"),
    LONG_TEXT("TEXT", "h2 CLOB|VARCHAR", "derby CLOB|LONG VARCHAR", "hsqldb CLOB|LONGVARCHAR"),
    BINARY("VARBINARY(20)", "postgresql BYTEA", "sqlite BLOB", "duckdb BLOB", "derby VARCHAR(20) FOR BIT DATA"),
    UUID_OR_TEXT("UUID|CHAR(36)", "mysql CHAR(36)", "derby CHAR(36)"),
    UUID_OR_BYTES("UUID", "mysql BINARY(16)", "mariadb UUID|BINARY(16)", "sqlite BLOB", "derby CHAR(16) FOR BIT DATA"),
    DATE("DATE"),
    TIMESTAMP("TIMESTAMP", "mysql DATETIME(6)", "mariadb DATETIME(6)", "h2 TIMESTAMP|TIMESTAMP(9)"),
    ENUM(
            "ENUM('z', 'a', 'm')|ENUM('a', 'm', 'z')",
            "postgresql letter",
            "sqlite TEXT",
            "derby VARCHAR(1)",
            "hsqldb VARCHAR(1)"),
    JSON("JSON", "postgresql JSON|JSONB", "derby VARCHAR(99)", "hsqldb VARCHAR(99)");

    static final List<Family> KEYS = List.of(
            INTEGER, SMALL_INTEGER, DECIMAL, TEXT, PADDED_TEXT, BINARY, UUID_OR_TEXT, UUID_OR_BYTES, DATE, TIMESTAMP);
    static final List<Family> LEADING_KEYS = List.of(SMALL_INTEGER, TEXT, ENUM, BOOLEAN, DATE);

    private static final String LETTERS = "aAbBzZeéÉ_-,;|'\\%0 ";
    private static final LocalDateTime BEFORE_A_GAP = LocalDateTime.parse("2024-03-10T01:00");

    private final String standard;
    private final List<String> exceptions;

    Family(String standard, String... exceptions) {
        this.standard = standard;
        this.exceptions = List.of(exceptions);
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String declare(AnyEngine engine, Random random) {
        String prefix = engine.id() + " ";
        String choices = exceptions.stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .findFirst()
                .orElse(standard);
        return pick(random, Splitter.on('|').splitToList(choices));
    }

    String any(Random random) {
        return switch (this) {
            case INTEGER -> Long.toString(random.nextLong() >> random.nextInt(Long.SIZE));
            case DOUBLE ->
                Numbers.ofDouble(
                        Math.scalb(random.nextGaussian(), random.nextBoolean() ? 9 : random.nextInt(-400, 400)));
            case FLOAT -> Numbers.ofFloat((float) Math.scalb(random.nextGaussian(), random.nextInt(-40, 40)));
            case BOOLEAN -> Boolean.toString(random.nextBoolean());
            case TEXT -> letters(random, random.nextInt(4));
            case PADDED_TEXT -> letters(random, random.nextInt(4)).stripTrailing();
            // Around the length from which a value is hashed by itself.
            case LONG_TEXT ->
                "x".repeat(random.nextBoolean() ? 0 : random.nextInt(1_010, 1_030)) + letters(random, 3) + "😀";
            case BINARY -> HexFormat.of().formatHex(bytes(random, random.nextInt(4)));
            case ENUM -> pick(random, List.of("a", "m", "z"));
            case JSON -> "{\"a\":[" + random.nextInt(9) + ",null],\"b\":\"é\"}";
            default -> unique(random, random.nextInt(1_000));
        };
    }

    /** Differs from that of any other serial number under every collation, also after an edit. */
    String unique(Random random, int serial) {
        return switch (this) {
            case INTEGER -> Long.toString(((long) random.nextInt(-1, 2) << 62) + 2L * serial);
            case SMALL_INTEGER -> Integer.toString(2 * serial - 100);
            case DECIMAL -> BigDecimal.valueOf(50L * serial - 1_000, 2).toPlainString();
            case TEXT, PADDED_TEXT -> letters(random, random.nextInt(4)) + "k" + serial + "k";
            case BINARY ->
                HexFormat.of().formatHex(bytes(random, 2)) + HexFormat.of().toHexDigits(serial) + "01";
            case UUID_OR_TEXT, UUID_OR_BYTES ->
                new UUID(random.nextLong(), Long.MIN_VALUE | (long) serial << 8)
                        .toString()
                        .replaceFirst("(?<=^.{14}).", "4");
            case DATE -> BEFORE_A_GAP.toLocalDate().plusDays(2L * serial - 100).toString();
            case TIMESTAMP ->
                Times.of(BEFORE_A_GAP.plusMinutes(7L * serial).plusNanos(random.nextInt(3) * 250_000_000L));
            default -> throw new IllegalArgumentException(name());
        };
    }

    /** Another value, as close as can be. */
    String near(Random random, String value) {
        return switch (this) {
            case INTEGER, SMALL_INTEGER -> Long.toString(Long.parseLong(value) ^ 1);
            case DECIMAL -> new BigDecimal(value).add(new BigDecimal("0.01")).toPlainString();
            case DOUBLE -> Numbers.ofDouble(Math.nextUp(Double.parseDouble(value)));
            case FLOAT -> Numbers.ofFloat(Math.nextUp(Float.parseFloat(value)));
            case BOOLEAN -> Boolean.toString(value.equals("false"));
            case TEXT, PADDED_TEXT, LONG_TEXT -> {
                List<String> edits = List.of(
                        value.toUpperCase(Locale.ROOT),
                        value.replace('é', 'e'),
                        this == PADDED_TEXT ? " " + value + "." : value + " ");
                yield pick(
                        random,
                        edits.stream().filter(edit -> !edit.equals(value)).toList());
            }
            case BINARY -> value + (random.nextBoolean() ? "00" : "20");
            case UUID_OR_TEXT, UUID_OR_BYTES -> value.substring(0, value.length() - 1) + "1";
            case DATE -> LocalDate.parse(value).plusDays(1).toString();
            case TIMESTAMP -> Times.of(LocalDateTime.parse(value).plusNanos(1_000));
            case ENUM -> value.equals("a") ? "m" : "a";
            case JSON -> value.replace("null", "\"null\"");
        };
    }

    /** The value as a column of this kind spells it. */
    String spell(String value, ValueKind kind) {
        if (value == null) {
            return null;
        }
        return switch (this) {
            case BOOLEAN -> kind == ValueKind.BOOLEAN ? value : value.equals("true") ? "1" : "0";
            case FLOAT -> kind == ValueKind.FLOAT ? value : Numbers.ofDouble(Float.parseFloat(value));
            case UUID_OR_BYTES -> kind == ValueKind.BINARY ? value.replace("-", "") : value;
            default -> value;
        };
    }

    private static String letters(Random random, int count) {
        return random.ints(count, 0, LETTERS.length())
                .mapToObj(i -> LETTERS.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private static byte[] bytes(Random random, int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
