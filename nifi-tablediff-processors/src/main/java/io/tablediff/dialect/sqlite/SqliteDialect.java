package io.tablediff.dialect.sqlite;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.dialect.generic.GenericWrites;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** SQLite 3. */
public final class SqliteDialect extends GenericDialect {
    private static final int ERROR = 1;
    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    private static final int READ_ONLY = 8;
    private static final int CONSTRAINT = 19;

    public SqliteDialect(DatabaseMetaData metadata) throws SQLException {
        super(metadata, new SqliteWrites(metadata));
    }

    @Override
    public Catalog catalog() {
        return new SqliteCatalog();
    }

    /** In double quotes, the name of a column that has been dropped would be read as text. */
    @Override
    public String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public String exactly(Column column) {
        return column.quoted() + " COLLATE BINARY";
    }

    @Override
    public String fromOneRow() {
        return "";
    }

    @Override
    public String literal(Sql.Value value) {
        return switch (value.object()) {
            case Double number when number.isInfinite() -> number > 0 ? "9e999" : "-9e999";
            // The shell ends a line at a zero byte and drops a carriage return before a line feed.
            case String text
            when CharMatcher.anyOf("\0\r").matchesAnyOf(text) ->
                "(" + super.literal(value).replace("\0", "' || char(0) || '").replace("\r", "' || char(13) || '") + ")";
            case null, default -> super.literal(value);
        };
    }

    @Override
    public DatabaseException.Cause classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case BUSY, LOCKED -> DatabaseException.Cause.CONTENTION;
            case ERROR, READ_ONLY -> DatabaseException.Cause.REFUSED;
            case CONSTRAINT ->
                Strings.nullToEmpty(error.getMessage()).matches("(?s).*(UNIQUE|FOREIGN KEY) constraint failed.*")
                        ? DatabaseException.Cause.CONFLICT
                        : DatabaseException.Cause.OTHER;
            default -> DatabaseException.Cause.of(error);
        };
    }

    private static final class SqliteWrites extends GenericWrites {
        SqliteWrites(DatabaseMetaData metadata) throws SQLException {
            super(metadata);
        }

        @Override
        public Optional<Sql> deleteSome(Table table, Sql condition, long rows) {
            return Stream.of("rowid", "_rowid_", "oid")
                    .filter(alias ->
                            table.columns().stream().noneMatch(column -> Ascii.equalsIgnoreCase(column.name(), alias)))
                    .findFirst()
                    .map(rowId -> Sql.of(
                            "DELETE FROM ",
                            table.quoted(),
                            " WHERE " + rowId + " IN (SELECT " + rowId + " FROM ",
                            table.quoted(),
                            " WHERE ",
                            condition,
                            " LIMIT " + rows + ")"));
        }

        @Override
        public List<String> scriptOpening() {
            return List.of("BEGIN");
        }
    }
}
