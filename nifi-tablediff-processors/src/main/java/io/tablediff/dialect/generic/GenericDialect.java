package io.tablediff.dialect.generic;

import io.tablediff.model.Times;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;

/** Any JDBC database. Rows are hashed in the JVM. */
public class GenericDialect implements Dialect {
    private final String quote;

    public GenericDialect(DatabaseMetaData metadata) throws SQLException {
        quote = metadata.getIdentifierQuoteString().strip();
    }

    @Override
    public Catalog catalog() {
        return new GenericCatalog(GenericTypes::map);
    }

    @Override
    public String quote(String identifier) {
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    @Override
    public String literal(Sql.Value value) {
        return switch (value.object()) {
            case null -> "NULL";
            case String text -> "'" + text.replace("'", "''") + "'";
            case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
            case BigDecimal number -> number.toPlainString();
            case LocalDate date -> "DATE '" + date + "'";
            case LocalTime time -> "TIME '" + Times.of(time) + "'";
            case LocalDateTime timestamp -> "TIMESTAMP '" + Times.toSql(Times.of(timestamp)) + "'";
            case OffsetDateTime instant -> "TIMESTAMP '" + Times.toSql(Times.of(instant.toInstant())) + "+00:00'";
            case Object other -> other.toString();
        };
    }
}
