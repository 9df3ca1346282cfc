package io.tablediff.dialect.generic;

import io.tablediff.model.DiffException;
import io.tablediff.model.Times;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Writes;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.HexFormat;

/** Any JDBC database. Rows are hashed in the JVM. */
public class GenericDialect implements Dialect {
    private final String quote;
    private final Vendor vendor;
    private final Writes writes;

    public GenericDialect(DatabaseMetaData metadata) throws SQLException {
        this(metadata, new GenericWrites(metadata));
    }

    protected GenericDialect(DatabaseMetaData metadata, Writes writes) throws SQLException {
        quote = metadata.getIdentifierQuoteString().strip();
        vendor = Vendor.of(metadata.getDatabaseProductName());
        this.writes = writes;
    }

    @Override
    public Catalog catalog() {
        return new GenericCatalog(this::type);
    }

    @Override
    public Writes writes() {
        return writes;
    }

    protected ColumnType.Builder type(JdbcColumn column) {
        return new GenericTypes(column, vendor).map();
    }

    @Override
    public String quote(String identifier) {
        if (quote.isEmpty() && !identifier.matches("\\w+")) {
            throw new DiffException("This database cannot quote the name " + identifier);
        }
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    @Override
    public String fromOneRow() {
        return vendor.fromOneRow();
    }

    @Override
    public String literal(Sql.Value value) {
        return switch (value.object()) {
            case null -> "NULL";
            case String text -> "'" + text.replace("'", "''") + "'";
            case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
            case BigDecimal number -> number.toPlainString();
            case Float number -> approximate(number.doubleValue());
            case Double number -> approximate(number);
            case LocalDate date -> "DATE '" + date + "'";
            case LocalTime time -> "TIME '" + Times.of(time) + "'";
            case LocalDateTime timestamp -> "TIMESTAMP '" + Times.toSql(Times.of(timestamp)) + "'";
            case OffsetTime time ->
                "TIME '" + Times.of(time.toLocalTime())
                        + time.getOffset().getId().replace("Z", "+00:00") + "'";
            case OffsetDateTime instant -> "TIMESTAMP '" + Times.toSql(Times.of(instant.toInstant())) + "+00:00'";
            case Object other -> other.toString();
        };
    }

    /** Without an exponent the literal would be a decimal, which no binary fraction equals. */
    private static String approximate(double number) {
        String text = Double.toString(number);
        if (!Double.isFinite(number)) {
            return "CAST('" + text + "' AS DOUBLE PRECISION)";
        }
        return text.contains("E") ? text : text + "E0";
    }
}
