package io.tablediff.dialect.duckdb;

import io.tablediff.dialect.generic.GenericCatalog;
import io.tablediff.dialect.generic.JdbcColumn;
import io.tablediff.model.TableName;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Index;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Triggers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Adds what the driver leaves out: unique keys, generated columns and sizes. */
final class DuckDbCatalog extends GenericCatalog {
    DuckDbCatalog(Function<JdbcColumn, ColumnType.Builder> types) {
        super(types);
    }

    @Override
    public Triggers triggers(Session session, TableName table, boolean ownRows) {
        return Triggers.NONE;
    }

    @Override
    protected String path(Session session) {
        Sql sql = Sql.of("SELECT coalesce(path, '') FROM duckdb_databases() WHERE database_name = current_database()");
        return session.query(sql, row -> row.getString(1)).getFirst();
    }

    /** The catalog shows a generated column's expression as a default. Only the CREATE statement tells them apart. */
    @Override
    protected List<Column> columns(Session session, TableName table) {
        String created =
                String.join("", session.query(Sql.of("SELECT sql", from("tables", table)), row -> row.getString(1)));
        Map<String, String> defaults = new HashMap<>();
        session.query(
                        Sql.of("SELECT column_name, coalesce(column_default, '')", from("columns", table)),
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(column -> defaults.put(column.getKey(), column.getValue()));
        return super.columns(session, table).stream()
                .map(column -> {
                    String expression = defaults.getOrDefault(column.name(), "");
                    String start =
                            "(\\(|, )(" + Pattern.quote(column.name()) + "|" + Pattern.quote(column.quoted()) + ") ";
                    boolean generated = Pattern.compile(
                                    start + Pattern.quote(column.type().declared()) + " GENERATED ALWAYS AS")
                            .matcher(created)
                            .find();
                    return new Column(
                            column.name(),
                            column.quoted(),
                            column.type(),
                            column.nullable(),
                            traits(!expression.isEmpty(), expression.startsWith("nextval("), generated));
                })
                .toList();
    }

    /** Other indexes serve no range here, and the catalog does not list their columns. */
    @Override
    protected List<Index> indexes(Session session, TableName table) {
        Sql sql = Sql.of(
                "SELECT constraint_name, unnest(constraint_column_names)",
                from("constraints", table),
                " AND constraint_type = 'UNIQUE'");
        return joined(session.query(
                sql, row -> new Index(row.getString(1), List.of(row.getString(2)), false, true, true, 0)));
    }

    @Override
    protected long estimatedRows(Session session, TableName table) {
        return session.queryLong(Sql.of("SELECT max(estimated_size)", from("tables", table)));
    }

    private static Sql from(String function, TableName table) {
        return Sql.of(
                " FROM duckdb_" + function + "() WHERE database_name = current_database() AND schema_name = ",
                Sql.value(table.schema()),
                " AND table_name = ",
                Sql.value(table.name()));
    }
}
