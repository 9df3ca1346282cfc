package io.tablediff.dialect.generic;

import io.tablediff.model.DiffException;
import io.tablediff.model.Numbers;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Standard SQL's intervals, spelled in PostgreSQL's ISO 8601 style: {@code '-1 02:03' DAY TO MINUTE} is
 * {@code P-1DT-2H-3M}. Days stay apart from hours, as they do there.
 */
record Intervals(Field first, Field last) {
    private static final Pattern QUALIFIER =
            Pattern.compile("INTERVAL (YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)(?: TO (MONTH|HOUR|MINUTE|SECOND))?");
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");
    private static final Pattern ISO = Pattern.compile(
            "P(?:(-?\\d+)Y)?(?:(-?\\d+)M)?(?:(-?\\d+)D)?(?:T(?:(-?\\d+)H)?(?:(-?\\d+)M)?(?:(-?[\\d.]+)S)?)?");

    /** Each with its worth in months or in seconds, and what stands before it in a literal. */
    enum Field {
        YEAR(12, ""),
        MONTH(1, "-"),
        DAY(86_400, ""),
        HOUR(3_600, " "),
        MINUTE(60, ":"),
        SECOND(1, ":");

        private final BigDecimal worth;
        private final String separator;

        Field(int worth, String separator) {
            this.worth = BigDecimal.valueOf(worth);
            this.separator = separator;
        }
    }

    static Optional<Intervals> of(String typeName) {
        Matcher qualifier = QUALIFIER.matcher(typeName.replaceAll("\\(.*?\\)", ""));
        return qualifier.matches()
                ? Optional.of(new Intervals(
                        Field.valueOf(qualifier.group(1)),
                        Field.valueOf(qualifier.group(qualifier.group(2) == null ? 1 : 2))))
                : Optional.empty();
    }

    ColumnType.Builder type(String declared, int leadingDigits, int fractionDigits) {
        String precision = first == Field.SECOND ? leadingDigits + ", 9" : Integer.toString(leadingDigits);
        String end = first == last ? "" : " TO " + last + (last == Field.SECOND ? "(9)" : "");
        String cast = " AS INTERVAL " + first + "(" + precision + ")" + end + ")";
        return ColumnType.of(declared, ValueKind.OTHER)
                .reader(ColumnType.Reader.text(this::toIso))
                .bind(value -> Sql.of("CAST(", Sql.value(value == null ? null : toSql(value), Types.VARCHAR), cast))
                .accepts(value -> ISO.matcher(value).matches()
                        && !value.matches(".*\\.\\d{" + (fractionDigits + 1) + ",}S")
                        && toIso(toSql(value)).equals(value));
    }

    private String toIso(String sql) {
        BigDecimal total = BigDecimal.ZERO;
        Matcher number = NUMBER.matcher(sql);
        for (Field field : EnumSet.range(first, last)) {
            total = total.add(number.find() ? new BigDecimal(number.group()).multiply(field.worth) : BigDecimal.ZERO);
        }
        BigDecimal rest = sql.matches("\\D*-.*") ? total.negate() : total;
        StringBuilder iso = new StringBuilder("P");
        Set<Field> fields = switch (first) {
            case YEAR, MONTH -> EnumSet.of(Field.YEAR, Field.MONTH);
            case DAY -> EnumSet.range(Field.DAY, Field.SECOND);
            case HOUR, MINUTE, SECOND -> EnumSet.range(Field.HOUR, Field.SECOND);
        };
        for (Field field : fields) {
            iso.append(field == Field.HOUR && rest.signum() != 0 ? "T" : "");
            BigDecimal part = part(rest, field);
            rest = rest.subtract(part.multiply(field.worth));
            iso.append(
                    part.signum() == 0
                            ? ""
                            : Numbers.trimFraction(part.toPlainString())
                                    + field.name().charAt(0));
        }
        return total.signum() == 0 ? "PT0S" : iso.toString();
    }

    private String toSql(String iso) {
        Matcher parts = ISO.matcher(iso);
        if (!parts.matches()) {
            throw new DiffException("Not an ISO 8601 interval: " + iso);
        }
        BigDecimal total = BigDecimal.ZERO;
        int group = 1;
        for (Field field : Field.values()) {
            total = total.add(
                    new BigDecimal(Objects.requireNonNullElse(parts.group(group++), "0")).multiply(field.worth));
        }
        StringBuilder sql = new StringBuilder(total.signum() < 0 ? "-" : "");
        BigDecimal rest = total.abs();
        for (Field field : EnumSet.range(first, last)) {
            BigDecimal part = part(rest, field);
            rest = rest.subtract(part.multiply(field.worth));
            sql.append(field == first ? "" : field.separator).append(Numbers.trimFraction(part.toPlainString()));
        }
        return sql.toString();
    }

    private static BigDecimal part(BigDecimal rest, Field field) {
        return field == Field.SECOND ? rest : rest.divideToIntegralValue(field.worth);
    }
}
