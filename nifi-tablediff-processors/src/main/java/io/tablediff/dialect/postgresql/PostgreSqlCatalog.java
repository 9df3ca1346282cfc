package io.tablediff.dialect.postgresql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.Traverser;
import io.tablediff.model.TableName;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.Database;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Index;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import io.tablediff.sql.Triggers;
import io.tablediff.sql.UniqueRule;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads pg_catalog, which lists every column whatever the account may see of it. */
final class PostgreSqlCatalog implements Catalog {
    private static final String IDENTITY = """
            SELECT (SELECT system_identifier FROM pg_control_system()) || '/' || current_database(), pg_postmaster_start_time()::text, coalesce(current_schema(), 'public')""";

    private static final String TABLES = """
            SELECT n.nspname, c.relname, c.relkind IN ('r', 'p') AND NOT c.relispartition
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'""";

    /**
     * Domains are followed down to their base type. The locale columns change by release, hence to_jsonb. NOT NULL is
     * unproven where it is NOT VALID, where a table that inherits the column has dropped it, and in a foreign table.
     * Object ids from 16384 on are not built in.
     */
    private static final String COLUMNS = """
            a AS (SELECT * FROM pg_attribute WHERE attrelid = (SELECT oid FROM t) AND attnum > 0 AND NOT attisdropped),
            family (id) AS (SELECT oid FROM t UNION SELECT inhrelid FROM family JOIN pg_inherits ON inhparent = id),
            unproven AS (SELECT m.attname FROM family JOIN pg_class c ON c.oid = id JOIN pg_attribute m ON m.attrelid = id AND m.attnum > 0
                WHERE c.relkind = 'f' OR NOT m.attnotnull
                    OR m.attnum IN (SELECT conkey[1] FROM pg_constraint WHERE conrelid = id AND contype = 'n' AND NOT convalidated)),
            added (attnum, typid) AS (
                SELECT attnum, atttypid FROM a WHERE atttypid >= 16384
                UNION
                SELECT attnum, d.refobjid FROM added JOIN pg_type w ON w.oid = typid JOIN pg_depend d ON d.objid IN (w.oid, w.typrelid)
                    AND d.classid IN ('pg_type'::regclass, 'pg_class'::regclass) AND d.refclassid = 'pg_type'::regclass AND d.refobjid >= 16384),
            base (attnum, typid, typmod, required) AS (
                SELECT attnum, atttypid, atttypmod, attnotnull FROM a
                UNION ALL
                SELECT attnum, d.typbasetype, greatest(typmod, d.typtypmod), required
                FROM base JOIN pg_type d ON d.oid = typid AND d.typtype = 'd' AND d.typname <> 'lo')
            SELECT a.attname, format_type(a.atttypid, a.atttypmod) AS declared, y.typname, format_type(y.oid, -1) AS castname,
                base.typmod, y.typlen, NOT base.required AS nullable, a.atthasdef, a.attgenerated <> '' AS generated,
                a.attidentity <> '' OR coalesce(pg_get_expr(f.adbin, f.adrelid) LIKE 'nextval(%', false) AS identity, a.attidentity = 'a' AS always,
                a.attnotnull AND a.attname IN (SELECT attname FROM unproven) AS unproven,
                ARRAY(SELECT w.typname::text FROM added JOIN pg_type w ON w.oid = added.typid
                      WHERE added.attnum = a.attnum AND w.typtype = 'b' AND w.typoutput <> 'pg_catalog.array_out'::regproc) AS added,
                nullif(y.typsend::text, '-') AS send,
                coalesce(o.collisdeterministic, true) AS deterministic,
                concat_ws(' ', current_setting('server_encoding'), CASE WHEN o.collprovider = 'd'
                    THEN (SELECT concat_ws(' ', coalesce(j->>'datlocprovider', 'c'), coalesce(j->>'datlocale', j->>'daticulocale', j->>'datcollate'), j->>'daticurules', j->>'datcollversion')
                          FROM pg_database b, to_jsonb(b) j WHERE b.datname = current_database())
                    ELSE (SELECT concat_ws(' ', o.collprovider, coalesce(j->>'colllocale', j->>'colliculocale', j->>'collcollate'), j->>'collicurules', o.collversion) FROM to_jsonb(o) j) END) AS collation,
                ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = y.oid ORDER BY enumsortorder) AS labels,
                EXISTS (SELECT FROM pg_index i WHERE i.indrelid = a.attrelid AND i.indisunique AND a.attnum = ANY ((i.indkey::int2[])[:i.indnkeyatts - 1])) AS keyed,
                (SELECT greatest(reltuples, 0)::bigint FROM t) AS estimate, (SELECT relhassubclass AND relkind <> 'p' FROM t) AS parent
            FROM a JOIN base USING (attnum) JOIN pg_type y ON y.oid = base.typid AND (y.typtype <> 'd' OR y.typname = 'lo')
            LEFT JOIN pg_collation o ON o.oid = a.attcollation
            LEFT JOIN pg_attrdef f ON f.adrelid = a.attrelid AND f.adnum = a.attnum
            ORDER BY a.attnum""";

    private static final String INDEXES = """
            SELECT c.relname, i.indisprimary, i.indisunique,
                i.indpred IS NULL AND i.indexprs IS NULL AND m.amname = 'btree'
                    AND NOT EXISTS (SELECT FROM pg_opclass p WHERE p.oid = ANY (i.indclass) AND NOT p.opcdefault),
                ARRAY(SELECT a.attname::text FROM pg_attribute a WHERE a.attrelid = t.oid AND (a.attnum = ANY ((i.indkey::int2[])[:i.indnkeyatts - 1])
                        OR i.indexprs IS NOT NULL AND a.attnum IN (SELECT refobjsubid FROM pg_depend WHERE objid = c.oid AND refobjid = t.oid))
                      ORDER BY array_position(i.indkey::int2[], a.attnum), a.attnum),
                (SELECT max(CASE WHEN s.n_distinct < 0 THEN -s.n_distinct * t.reltuples ELSE s.n_distinct END)::bigint
                 FROM pg_stats s JOIN pg_attribute a ON a.attname = s.attname AND a.attrelid = t.oid AND a.attnum = i.indkey[0]
                 WHERE NOT i.indisunique AND s.schemaname = t.nspname AND s.tablename = t.relname)
            FROM t JOIN pg_index i ON i.indrelid = t.oid AND i.indisvalid JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
            ORDER BY c.relname""";

    /**
     * TRUNCATE gives a table a new file. A partitioned table has none, so its oldest partition stands in: new
     * partitions come all the time, and change nothing that was compared.
     */
    private static final String INCARNATION = """
            tree (id) AS (SELECT oid FROM t UNION ALL SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = id)
            SELECT t.oid || '/' || coalesce((SELECT relfilenode FROM tree JOIN pg_class c ON c.oid = id
                    WHERE relfilenode <> 0 ORDER BY id <> t.oid, id LIMIT 1), 0)
            FROM t""";

    /** A child does not inherit its parent's primary key, but that key is still the best way to pair its rows. */
    private static final String INHERITED_KEY = """
            parents (id, depth) AS (SELECT oid, 0 FROM t UNION SELECT inhparent, depth + 1 FROM parents JOIN pg_inherits ON inhrelid = id)
            SELECT conname, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = id AND attnum = ANY (conkey) ORDER BY array_position(conkey, attnum))
            FROM parents JOIN pg_constraint ON conrelid = id AND contype = 'p' ORDER BY depth, conname LIMIT 1""";

    /** Other sessions' temporary tables can inherit too, but their rows are never seen. */
    private static final String CHILDREN = """
            SELECT pn.nspname, p.relname, cn.nspname, c.relname
            FROM pg_inherits JOIN pg_class p ON p.oid = inhparent JOIN pg_namespace pn ON pn.oid = p.relnamespace
            JOIN pg_class c ON c.oid = inhrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
            WHERE p.relkind IN ('r', 'f') AND c.relpersistence <> 't' ORDER BY 3, 4""";

    @Override
    public Database identify(Session session) {
        String url = DatabaseException.withoutCredentials(session.metadata(DatabaseMetaData::getURL));
        return session.query(
                        Sql.of(IDENTITY),
                        row -> new Database(
                                row.getString(1), row.getString(1) + "/" + row.getString(2), url, row.getString(3)))
                .getFirst();
    }

    @Override
    public List<Listed> tables(Session session) {
        ListMultimap<TableName, TableName> children = children(session);
        return session.query(
                Sql.of(TABLES), row -> new Listed(name(row, 1), row.getBoolean(3), children.get(name(row, 1))));
    }

    @Override
    public Table describe(Session session, TableName table) {
        return describe(session, table, false);
    }

    @Override
    public Table describeOwnRows(Session session, TableName table) {
        return describe(session, table, true);
    }

    private static Table describe(Session session, TableName table, boolean ownRows) {
        record Described(Column column, long estimate, boolean parent) {}
        List<Described> columns = session.query(
                Sql.of("WITH RECURSIVE ", named(table), ", ", COLUMNS),
                row -> new Described(
                        column(session.dialect(), row), row.getLong("estimate"), row.getBoolean("parent")));
        List<TableName> descendants = ownRows || columns.stream().noneMatch(Described::parent)
                ? List.of()
                : ImmutableList.copyOf(Iterables.skip(
                        Traverser.forGraph(children(session)::get).breadthFirst(table), 1));
        // A parent's index does not cover the tables that inherit from it, so with their rows it proves no uniqueness.
        List<Index> indexes = session.query(
                Sql.of("WITH ", named(table), INDEXES),
                row -> new Index(
                        row.getString(1),
                        names(row, 5),
                        row.getBoolean(2),
                        row.getBoolean(3) && descendants.isEmpty(),
                        row.getBoolean(4),
                        row.getLong(6)));
        if (ownRows && indexes.stream().noneMatch(Index::unique)) {
            indexes.addAll(session.query(
                    Sql.of("WITH RECURSIVE ", named(table), ", ", INHERITED_KEY),
                    row -> new Index(row.getString(1), names(row, 2), true, false, false, 0)));
        }
        return new Table(
                table,
                session.dialect(),
                columns.stream().map(Described::column).toList(),
                indexes,
                columns.isEmpty() ? 0 : columns.getFirst().estimate(),
                true,
                "",
                descendants,
                ownRows);
    }

    private static ListMultimap<TableName, TableName> children(Session session) {
        return ImmutableListMultimap.copyOf(
                session.query(Sql.of(CHILDREN), row -> Map.entry(name(row, 1), name(row, 3))));
    }

    /** Only a transaction that writes gets a number, and the snapshot changes when one ends. */
    @Override
    public String writeCounter(Session session) {
        return session.query(Sql.of("SELECT md5(txid_current_snapshot()::text)"), row -> row.getString(1))
                .getFirst();
    }

    @Override
    public String incarnation(Session session, TableName table) {
        return String.join(
                "", session.query(Sql.of("WITH RECURSIVE ", named(table), ", ", INCARNATION), row -> row.getString(1)));
    }

    @Override
    public List<ForeignKey> foreignKeys(Session session, TableName table) {
        return PostgreSqlConstraints.foreignKeys(session, table);
    }

    @Override
    public List<UniqueRule> uniqueRules(Session session, TableName table) {
        return PostgreSqlConstraints.uniqueRules(session, table);
    }

    @Override
    public Triggers triggers(Session session, TableName table, boolean ownRows) {
        return PostgreSqlConstraints.triggers(session, table, ownRows);
    }

    @Override
    public Optional<Sequence> sequence(Session session, Table table, Column column) {
        return PostgreSqlSequence.behind(session, table, column);
    }

    /** A common table expression {@code t} with the table's row of pg_class. */
    static Sql named(TableName table) {
        return Sql.of(
                "t AS (SELECT c.oid, c.relname, n.nspname, c.relkind, c.relhassubclass, c.reltuples FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = ",
                Sql.value(table.schema()),
                "::name AND c.relname = ",
                Sql.value(table.name()),
                "::name) ");
    }

    private static Column column(Dialect dialect, ResultSet row) throws SQLException {
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        for (Map.Entry<String, Column.Trait> flag : Map.of(
                        "atthasdef",
                        Column.Trait.HAS_DEFAULT,
                        "generated",
                        Column.Trait.GENERATED,
                        "identity",
                        Column.Trait.IDENTITY,
                        "always",
                        Column.Trait.INSERT_ONLY,
                        "unproven",
                        Column.Trait.UNPROVEN_NOT_NULL)
                .entrySet()) {
            if (row.getBoolean(flag.getKey())) {
                traits.add(flag.getValue());
            }
        }
        PostgreSqlTypes type = new PostgreSqlTypes(
                row.getString("declared"),
                row.getString("typname"),
                row.getString("castname"),
                row.getInt("typmod"),
                row.getInt("typlen") < 0,
                row.getString("collation"),
                row.getBoolean("deterministic"),
                names(row, row.findColumn("labels")),
                row.getBoolean("keyed"),
                new AddedTypes(names(row, row.findColumn("added")), row.getString("send")));
        return new Column(
                row.getString("attname"),
                dialect.quote(row.getString("attname")),
                type.map(),
                row.getBoolean("nullable"),
                traits);
    }

    static List<String> names(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    /** From a schema column and the one after it. */
    static TableName name(ResultSet row, int column) throws SQLException {
        return new TableName(row.getString(column), row.getString(column + 1));
    }
}
