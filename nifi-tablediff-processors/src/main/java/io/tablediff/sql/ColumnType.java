package io.tablediff.sql;

import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about one column type on one engine. Functions of a column take its quoted name, and values are
 * spelled as {@link ValueKind} says.
 *
 * @param length the most characters, bytes or bits; for a number the most digits before the point
 * @param scale digits after the point of a number or of seconds; null if any number of them can occur
 * @param order names the sort order; ranges are used only where both sides have the same. Null if unsafe for ranges
 * @param select the expression to read
 * @param bind a value as a parameter, with any cast that it needs
 * @param accepts false for values that this engine cannot hold, beyond what length and scale say
 * @param searchable whether {@code =} works and finds at least the equal values
 * @param exactMatch a condition for exactly one value, where {@code =} is looser or missing
 * @param size the expression for a value's bytes, for types that can be large
 * @param printer the text that checksums hash
 * @param encoding that of the printed text inside the database
 * @param bindsExactly whether every value that is read is known to find its own row when it is searched for
 */
public record ColumnType(
        String declared,
        ValueKind kind,
        long length,
        @Nullable Integer scale,
        @Nullable String order,
        UnaryOperator<String> select,
        Reader reader,
        Function<@Nullable String, Sql> bind,
        Predicate<String> accepts,
        boolean searchable,
        @Nullable BiFunction<String, String, Sql> exactMatch,
        @Nullable UnaryOperator<String> size,
        Printer printer,
        String encoding,
        boolean bindsExactly) {
    public static final long UNBOUNDED = Long.MAX_VALUE;
    public static final String UTF8 = "UTF8";

    @FunctionalInterface
    public interface Reader {
        @Nullable
        String read(ResultSet row, int column) throws SQLException;

        static Reader text(UnaryOperator<String> respell) {
            return (row, column) -> {
                String text = row.getString(column);
                return text == null ? null : respell.apply(text);
            };
        }

        static Reader hex() {
            return (row, column) -> {
                byte[] bytes = row.getBytes(column);
                return bytes == null ? null : HexFormat.of().formatHex(bytes);
            };
        }
    }

    /**
     * Equal text on both sides must prove equal values, and only NULL may print as NULL. Equal values that print
     * differently merely cost time.
     */
    @FunctionalInterface
    public interface Printer {
        String print(String column, Peer peer);
    }

    /**
     * The column on the other side.
     *
     * @param sameEngine whether that side prints values the way this one does
     * @param rounding how this side's timestamps are rounded first, if they are the finer
     */
    public record Peer(ColumnType type, boolean sameEngine, Times.@Nullable Rounding rounding) {
        /** What to append to a number of this scale so that it has as many decimals as the peer's. */
        public String padding(int scale) {
            Integer peerScale = type.scale();
            int missing = peerScale == null ? 0 : peerScale - scale;
            return missing <= 0 ? "" : (scale == 0 ? "." : "") + "0".repeat(missing);
        }
    }

    public static Builder of(String declared, ValueKind kind) {
        return new Builder(declared, kind);
    }

    public boolean isInteger() {
        return kind == ValueKind.NUMBER && scale != null && scale == 0;
    }

    /** Whether a column of this type can hold the value unchanged. */
    public boolean fits(@Nullable String value) {
        return value == null || (ValueSyntax.isWithin(this, value) && accepts.test(value));
    }

    /** A condition that holds for this value alone, in a form that an index can serve. */
    public Sql matches(String column, @Nullable String value) {
        if (value == null || exactMatch == null) {
            return search(column, value);
        }
        Sql exact = exactMatch.apply(column, value);
        return searchable ? Sql.of(search(column, value), " AND ", exact) : exact;
    }

    /** A condition that holds for this value, and perhaps for others that the collation confuses with it. */
    public Sql search(String column, @Nullable String value) {
        if (value == null) {
            // IS NULL also holds for a row value whose fields are all NULL.
            return Sql.of(column, kind == ValueKind.OTHER && !searchable ? " IS NOT DISTINCT FROM NULL" : " IS NULL");
        }
        return searchable || exactMatch == null
                ? Sql.of(column, " = ", bind.apply(value))
                : exactMatch.apply(column, value);
    }

    public static final class Builder {
        private final String declared;
        private final ValueKind kind;
        private long length = UNBOUNDED;
        private @Nullable Integer scale;
        private @Nullable String order;
        private UnaryOperator<String> select = column -> column;
        private Reader reader = ResultSet::getString;
        private Function<@Nullable String, Sql> bind = value -> Sql.value(value, Types.VARCHAR);
        private Predicate<String> accepts = value -> true;
        private boolean searchable = true;
        private @Nullable BiFunction<String, String, Sql> exactMatch;
        private @Nullable UnaryOperator<String> size;
        private Printer printer = (column, peer) -> column;
        private String encoding = UTF8;
        private boolean bindsExactly;

        private Builder(String declared, ValueKind kind) {
            this.declared = declared;
            this.kind = kind;
        }

        public Builder length(long length) {
            this.length = length;
            return this;
        }

        public Builder scale(@Nullable Integer scale) {
            this.scale = scale;
            return this;
        }

        public Builder order(@Nullable String order) {
            this.order = order;
            return this;
        }

        /** A whole number of so many bits. */
        public Builder integer(int bits, boolean signed) {
            int valueBits = signed ? bits - 1 : bits;
            int digits = BigInteger.ONE.shiftLeft(valueBits).toString().length();
            return length(digits).scale(0).order("number(0)").bindsExactly(true).accepts(value -> {
                if (Numbers.isSpecial(value)) {
                    return false;
                }
                if (value.length() < digits && (signed || !value.startsWith("-"))) {
                    return true;
                }
                BigInteger number = new BigDecimal(value).toBigInteger();
                return number.bitLength() <= valueBits && (signed || number.signum() >= 0);
            });
        }

        public Builder decimal(int precision, int scale) {
            return length(precision - scale).scale(scale).order("number(" + scale + ")");
        }

        public Builder select(UnaryOperator<String> select) {
            this.select = select;
            return this;
        }

        public Builder reader(Reader reader) {
            this.reader = reader;
            return this;
        }

        public Builder bind(Function<@Nullable String, Sql> bind) {
            this.bind = bind;
            return this;
        }

        /** Binds the converted value as a bare parameter. */
        public Builder bind(int jdbcType, Function<String, Object> converter) {
            return bind(value -> Sql.value(value == null ? null : converter.apply(value), jdbcType));
        }

        public Builder accepts(Predicate<String> accepts) {
            this.accepts = accepts;
            return this;
        }

        public Builder unsearchable() {
            searchable = false;
            return this;
        }

        public Builder exactMatch(@Nullable BiFunction<String, String, Sql> exactMatch) {
            this.exactMatch = exactMatch;
            return this;
        }

        public Builder size(@Nullable UnaryOperator<String> size) {
            this.size = size;
            return this;
        }

        public Builder printer(Printer printer) {
            this.printer = printer;
            return this;
        }

        public Builder encoding(String encoding) {
            this.encoding = encoding;
            return this;
        }

        public Builder bindsExactly(boolean bindsExactly) {
            this.bindsExactly = bindsExactly;
            return this;
        }

        public ColumnType build() {
            return new ColumnType(
                    declared,
                    kind,
                    length,
                    scale,
                    order,
                    select,
                    reader,
                    bind,
                    accepts,
                    searchable,
                    exactMatch,
                    size,
                    printer,
                    encoding,
                    bindsExactly);
        }
    }
}
