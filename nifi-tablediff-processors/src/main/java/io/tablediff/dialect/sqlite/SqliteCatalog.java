package io.tablediff.dialect.sqlite;

import io.tablediff.dialect.generic.GenericCatalog;
import io.tablediff.model.TableName;
import io.tablediff.sql.Column;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Index;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Reads the pragmas, since the driver guesses keys from the CREATE statement and calls partial indexes whole. */
final class SqliteCatalog extends GenericCatalog {
    /** A primary key without an index of its own is the row number. */
    private static final String COLUMNS = """
            SELECT name, type, "notnull", dflt_value IS NOT NULL, hidden > 1,
                pk > 0 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t) WHERE origin = 'pk'), pk > 0
            FROM wanted, pragma_table_xinfo(t) WHERE hidden <> 1 ORDER BY cid""";

    private static final String INDEXES = """
            SELECT i.name, c.name, i."unique", NOT i.partial AND c.name IS NOT NULL
            FROM wanted, pragma_index_list(t) i, pragma_index_info(i.name) c ORDER BY i.name, c.seqno""";

    private static final String PRIMARY_KEY = "SELECT name FROM wanted, pragma_table_xinfo(t) WHERE pk > 0 ORDER BY pk";

    SqliteCatalog() {
        super(column -> SqliteTypes.map(column.typeName()));
    }

    @Override
    protected String path(Session session) {
        return session.query(
                        Sql.of("SELECT file FROM pragma_database_list WHERE name = 'main'"), row -> row.getString(1))
                .getFirst();
    }

    @Override
    protected List<Column> columns(Session session, TableName table) {
        return session.query(
                about(table, COLUMNS),
                row -> new Column(
                        row.getString(1),
                        session.dialect().quote(row.getString(1)),
                        SqliteTypes.map(row.getString(2)).build(),
                        !row.getBoolean(3) && (!row.getBoolean(7) || holdsNull(session, table, row.getString(1))),
                        traits(row.getBoolean(4), row.getBoolean(6), row.getBoolean(5))));
    }

    @Override
    protected List<String> primaryKey(Session session, TableName table) {
        return session.query(about(table, PRIMARY_KEY), row -> row.getString(1));
    }

    @Override
    protected List<Index> indexes(Session session, TableName table) {
        return joined(session.query(
                about(table, INDEXES),
                row -> new Index(
                        row.getString(1),
                        Stream.ofNullable(row.getString(2)).toList(),
                        false,
                        row.getBoolean(3),
                        row.getBoolean(4),
                        0)));
    }

    @Override
    protected long estimatedRows(Session session, TableName table) {
        return 0;
    }

    /** SQLite lets a primary key hold NULL unless it is declared NOT NULL, which few are. */
    private static boolean holdsNull(Session session, TableName table, String column) {
        Dialect dialect = session.dialect();
        return session.queryLong(Sql.of(
                        "SELECT EXISTS (SELECT 1 FROM ",
                        dialect.quote(table),
                        " WHERE ",
                        dialect.quote(column),
                        " IS NULL)"))
                > 0;
    }

    private static Sql about(TableName table, String query) {
        return Sql.of("WITH wanted (t) AS (VALUES (", Sql.value(table.name()), ")) ", query);
    }
}
