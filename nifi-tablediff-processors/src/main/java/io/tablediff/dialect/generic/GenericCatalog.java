package io.tablediff.dialect.generic;

import com.google.common.base.Strings;
import io.tablediff.model.TableName;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Database;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Index;
import io.tablediff.sql.Session;
import io.tablediff.sql.Table;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads JDBC metadata. */
public class GenericCatalog implements Catalog {
    private final Function<JdbcColumn, ColumnType.Builder> types;

    public GenericCatalog(Function<JdbcColumn, ColumnType.Builder> types) {
        this.types = types;
    }

    @Override
    public Database identify(Session session) {
        return session.metadata(metadata -> {
            String url = DatabaseException.withoutCredentials(metadata.getURL());
            String identity = url + "/" + metadata.getConnection().getCatalog();
            return new Database(
                    identity,
                    identity,
                    url,
                    Strings.nullToEmpty(metadata.getConnection().getSchema()));
        });
    }

    @Override
    public List<Listed> tables(Session session) {
        return read(
                session,
                metadata -> metadata.getTables(metadata.getConnection().getCatalog(), null, "%", null),
                row -> new Listed(
                        name(row, "TABLE"), row.getString("TABLE_TYPE").matches("(BASE )?TABLE")));
    }

    @Override
    public Table describe(Session session, TableName table) {
        // The arguments are patterns, in which an underscore also matches other tables.
        List<Column> columns = read(
                        session,
                        metadata -> metadata.getColumns(null, Strings.emptyToNull(table.schema()), table.name(), "%"),
                        row -> name(row, "TABLE").equals(table)
                                ? Optional.of(column(session.dialect(), row))
                                : Optional.<Column>empty())
                .stream()
                .flatMap(Optional::stream)
                .toList();
        Map<String, Index> indexes = new LinkedHashMap<>();
        Set<String> primaryKey = Set.copyOf(read(
                session,
                metadata -> metadata.getPrimaryKeys(null, table.schema(), table.name()),
                row -> row.getString("COLUMN_NAME")));
        for (Index part : read(
                session,
                metadata -> metadata.getIndexInfo(null, table.schema(), table.name(), false, true),
                row -> new Index(
                        row.getString("INDEX_NAME"),
                        List.of(row.getString("COLUMN_NAME")),
                        primaryKey.contains(row.getString("COLUMN_NAME")),
                        !row.getBoolean("NON_UNIQUE"),
                        true,
                        0))) {
            indexes.merge(part.name(), part, Index::followedBy);
        }
        return new Table(table, session.dialect(), columns, List.copyOf(indexes.values()), 0, true);
    }

    @Override
    public List<ForeignKey> foreignKeys(Session session, TableName table) {
        return List.of();
    }

    private Column column(Dialect dialect, ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        ColumnType type = types.apply(new JdbcColumn(
                        row.getInt("DATA_TYPE"),
                        row.getString("TYPE_NAME"),
                        row.getInt("COLUMN_SIZE"),
                        row.getInt("DECIMAL_DIGITS")))
                .build();
        return new Column(
                name, dialect.quote(name), type, row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls, Set.of());
    }

    private static TableName name(ResultSet row, String prefix) throws SQLException {
        return new TableName(Strings.nullToEmpty(row.getString(prefix + "_SCHEM")), row.getString(prefix + "_NAME"));
    }

    private static <R> List<R> read(
            Session session, Session.Call<DatabaseMetaData, ResultSet> query, Session.Call<ResultSet, R> mapper) {
        return session.metadata(metadata -> {
            List<R> results = new ArrayList<>();
            try (ResultSet rows = query.apply(metadata)) {
                while (rows.next()) {
                    results.add(mapper.apply(rows));
                }
            }
            return results;
        });
    }
}
