package io.tablediff.dialect.duckdb;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.dialect.generic.GenericWrites;
import io.tablediff.model.Side;
import io.tablediff.sql.Access;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** DuckDB 1.3 and later. */
public final class DuckDbDialect extends GenericDialect {
    public DuckDbDialect(DatabaseMetaData metadata) throws SQLException {
        super(metadata, new DuckDbWrites(metadata));
    }

    @Override
    public Catalog catalog() {
        return new DuckDbCatalog(column -> new DuckDbTypes(column.typeName(), super.type(column)).map());
    }

    /** The zone shows in the text of zoned timestamps, also inside lists and structs. */
    @Override
    public Settings settings(Side side, Access access) {
        return new Settings(
                List.of("SET VARIABLE tablediff_zone = current_setting('TimeZone')", "SET SESSION TimeZone = 'UTC'"),
                super.settings(side, access).onBegin(),
                List.of("SET SESSION TimeZone = getvariable('tablediff_zone')", "RESET VARIABLE tablediff_zone"));
    }

    @Override
    public String exactly(Column column) {
        return column.type().exactMatch() == null ? column.quoted() : DuckDbTypes.bytes(column.quoted());
    }

    @Override
    public String literal(Sql.Value value) {
        return switch (value.object()) {
            case byte[] bytes -> "from_hex('" + HexFormat.of().formatHex(bytes) + "')";
            case String text
            when text.indexOf('\0') >= 0 -> "(" + super.literal(value).replace("\0", "' || chr(0) || '") + ")";
            case null, default -> super.literal(value);
        };
    }

    /** The driver gives no SQL state. */
    @Override
    public DatabaseException.Cause classify(SQLException error) {
        String message = Strings.nullToEmpty(error.getMessage());
        if (message.matches("(?si).*constraint.*(duplicate key|foreign key).*")) {
            return DatabaseException.Cause.CONFLICT;
        }
        if (message.matches("(?si).*TransactionContext Error.*conflict.*")) {
            return DatabaseException.Cause.CONTENTION;
        }
        return message.matches("(?s).*((Catalog|Binder|Parser|Permission) Error|read-only mode).*")
                ? DatabaseException.Cause.REFUSED
                : DatabaseException.Cause.of(error);
    }

    private static final class DuckDbWrites extends GenericWrites {
        DuckDbWrites(DatabaseMetaData metadata) throws SQLException {
            super(metadata);
        }

        @Override
        public boolean insertsManyRows() {
            return true;
        }

        @Override
        public Optional<Sql> deleteSome(Table table, Sql condition, long rows) {
            return table.columns().stream().anyMatch(column -> Ascii.equalsIgnoreCase(column.name(), "rowid"))
                    ? Optional.empty()
                    : Optional.of(Sql.of(
                            "DELETE FROM ",
                            table.quoted(),
                            " WHERE rowid IN (SELECT rowid FROM ",
                            table.quoted(),
                            " WHERE ",
                            condition,
                            " LIMIT " + rows + ")"));
        }

        @Override
        public List<String> scriptOpening() {
            return List.of("SET SESSION TimeZone = 'UTC'", "BEGIN");
        }
    }
}
