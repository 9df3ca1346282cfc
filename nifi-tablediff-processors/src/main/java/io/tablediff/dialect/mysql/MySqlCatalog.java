package io.tablediff.dialect.mysql;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.tablediff.model.DiffException;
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
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads information_schema. */
record MySqlCatalog(boolean mariaDb) implements Catalog {
    /** What TiDB gives for every server. */
    private static final String NO_UUID = "00000000-0000-0000-0000-000000000000";

    /**
     * MariaDB has no server UUID, and default installations share their id and folder. server_uid, in newer releases,
     * is a hash of the network card's address and the port. Both terms of the start time use the statement's clock.
     */
    private static final String MACHINE_AND_START = """
            IFNULL((SELECT variable_value FROM information_schema.global_variables WHERE variable_name = 'SERVER_UID'), ''),
            (SELECT UNIX_TIMESTAMP() - CAST(variable_value AS SIGNED) FROM information_schema.global_status WHERE variable_name = 'UPTIME')""";

    @Override
    public Database identify(Session session) {
        String url = DatabaseException.withoutCredentials(session.metadata(DatabaseMetaData::getURL));
        String server = mariaDb ? "CONCAT_WS('/', @@server_id, @@datadir)" : "@@server_uuid";
        Sql sql = Sql.of("SELECT " + server
                + ", CONCAT_WS('/', @@hostname, @@port, @@datadir), IFNULL(DATABASE(), ''), @@character_set_connection, IFNULL(@@character_set_results, 'utf8mb4'), "
                + (mariaDb ? MACHINE_AND_START : "'', ''"));
        return session.query(sql, row -> {
                    // Any other character set turns what it lacks into question marks, on both sides alike.
                    if (!row.getString(4).equals("utf8mb4") || !row.getString(5).equals("utf8mb4")) {
                        throw new DiffException("The " + session.side()
                                + " connection does not use utf8mb4; remove the character set options from its URL");
                    }
                    String identity = row.getString(1);
                    String host = row.getString(2) + "/" + row.getString(6);
                    boolean anonymous = mariaDb || identity.equals(NO_UUID);
                    return new Database(
                            identity,
                            String.join("/", identity, host, row.getString(7)),
                            url,
                            row.getString(3),
                            anonymous ? host : "");
                })
                .getFirst();
    }

    @Override
    public List<Listed> tables(Session session) {
        Sql sql = Sql.of(
                "SELECT table_schema, table_name, table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') FROM information_schema.tables WHERE table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')");
        return session.query(
                sql, row -> new Listed(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3)));
    }

    @Override
    public Table describe(Session session, TableName table) {
        Dialect dialect = session.dialect();
        List<String> checks = !mariaDb
                ? List.of()
                : session.query(
                        Sql.of(
                                "SELECT check_clause FROM information_schema.check_constraints",
                                named("constraint_schema", table)),
                        row -> row.getString(1));
        Sql columnsSql = Sql.of(
                "SELECT column_name, column_type, data_type, character_maximum_length, numeric_precision, IFNULL(numeric_scale, datetime_precision), character_set_name, collation_name, is_nullable, extra, column_default IS NOT NULL, VERSION(), column_default LIKE 'nextval(%' FROM information_schema.columns",
                named("table_schema", table), " ORDER BY ordinal_position");
        List<Column> columns = session.query(columnsSql, row -> column(dialect, row, checks));
        if (columns.isEmpty()) {
            return new Table(table, dialect, columns, List.of(), 0, true);
        }
        requireAllColumns(session, table);
        List<Index> indexes = indexes(session, table);
        Sql storage = Sql.of(
                "SELECT table_rows, engine IS NULL OR engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'YES'), IFNULL(UNIX_TIMESTAMP(create_time), '') FROM information_schema.tables",
                named("table_schema", table));
        return session.query(
                        storage,
                        row -> new Table(
                                table,
                                dialect,
                                columns,
                                indexes,
                                row.getLong(1),
                                row.getBoolean(2),
                                row.getString(3),
                                List.of(),
                                false))
                .getFirst();
    }

    /** Statements, and on MySQL the rows too, since its replication threads write without statements. */
    @Override
    public String writeCounter(Session session) {
        Sql sql = Sql.of("""
                SHOW GLOBAL STATUS WHERE Variable_name IN ('Com_commit', 'Com_delete', 'Com_delete_multi', 'Com_insert',
                    'Com_insert_select', 'Com_load', 'Com_replace', 'Com_replace_select', 'Com_truncate', 'Com_update',
                    'Com_update_multi', 'Com_xa_commit', 'Innodb_rows_deleted', 'Innodb_rows_inserted', 'Innodb_rows_updated')""");
        return Long.toString(session.query(sql, row -> row.getLong(2)).stream()
                .mapToLong(Long::longValue)
                .sum());
    }

    /** InnoDB's own table id needs the PROCESS right, so the time of creation stands in. */
    @Override
    public String incarnation(Session session, TableName table) {
        Sql sql = Sql.of(
                "SELECT IFNULL(CAST(create_time AS CHAR), '') FROM information_schema.tables",
                named("table_schema", table));
        return String.join("", session.query(sql, row -> row.getString(1)));
    }

    @Override
    public List<ForeignKey> foreignKeys(Session session, TableName table) {
        record Part(List<String> key, String childColumn, String parentColumn) {}
        // Not joined: MariaDB would open every table once for each row of the other view.
        Map<List<String>, List<Part>> parts = session
                .query(
                        Sql.of(
                                "SELECT table_schema, table_name, constraint_name, referenced_table_schema, referenced_table_name, column_name, referenced_column_name FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL AND (table_name = ",
                                Sql.value(table.name()),
                                " OR referenced_table_name = ",
                                Sql.value(table.name()),
                                ") ORDER BY ordinal_position"),
                        row -> new Part(
                                List.of(
                                        row.getString(1),
                                        row.getString(2),
                                        row.getString(3),
                                        row.getString(4),
                                        row.getString(5)),
                                row.getString(6),
                                row.getString(7)))
                .stream()
                .collect(Collectors.groupingBy(Part::key, LinkedHashMap::new, Collectors.toList()));
        List<ForeignKey> keys = new ArrayList<>();
        parts.forEach((key, columns) -> {
            TableName child = new TableName(key.get(0), key.get(1));
            TableName parent = new TableName(key.get(3), key.get(4));
            if (child.equals(table) || parent.equals(table)) {
                Sql rules = Sql.of(
                        "SELECT delete_rule, update_rule FROM information_schema.referential_constraints",
                        named("constraint_schema", child),
                        " AND constraint_name = ",
                        Sql.value(key.get(2)));
                // MariaDB hides the rules from an account that may only read the child; the worst is then assumed.
                List<Boolean> cascades = Iterables.getFirst(
                        session.query(rules, row -> List.of(cascades(row.getString(1)), cascades(row.getString(2)))),
                        List.of(true, true));
                keys.add(new ForeignKey(
                        child,
                        columns.stream().map(Part::childColumn).toList(),
                        parent,
                        columns.stream().map(Part::parentColumn).toList(),
                        cascades.get(0),
                        cascades.get(1)));
            }
        });
        return keys;
    }

    @Override
    public List<UniqueRule> uniqueRules(Session session, TableName table) {
        return new MySqlConstraints(mariaDb).uniqueRules(session, table);
    }

    @Override
    public Triggers triggers(Session session, TableName table, boolean ownRows) {
        return new MySqlConstraints(mariaDb).triggers(session, table);
    }

    @Override
    public Optional<Sequence> sequence(Session session, Table table, Column column) {
        return mariaDb ? MariaDbSequence.behind(session, table, column) : Optional.empty();
    }

    /** The catalog hides columns that the account may not read, and even their number. They could differ unseen. */
    private static void requireAllColumns(Session session, TableName table) {
        try {
            session.query(Sql.of("SELECT * FROM ", session.dialect().quote(table), " LIMIT 0"), row -> true);
        } catch (DatabaseException e) {
            if (e.reason() != DatabaseException.Cause.REFUSED) {
                throw e;
            }
            throw new DiffException(
                    e.getMessage()
                            + ". An account that may read only some columns is not told which others there are, so Excluded Columns cannot be checked. Grant SELECT on the table, or compare a view of the readable columns");
        }
    }

    private List<Index> indexes(Session session, TableName table) {
        String visible = mariaDb ? "ignored = 'NO'" : "is_visible = 'YES'";
        Sql sql = Sql.of(
                "SELECT index_name, column_name, non_unique = 0, column_name IS NOT NULL AND sub_part IS NULL AND index_type = 'BTREE' AND "
                        + visible + ", cardinality FROM information_schema.statistics",
                named("table_schema", table),
                " ORDER BY index_name, seq_in_index");
        Map<String, Index> indexes = new LinkedHashMap<>();
        for (Index part : session.query(
                sql,
                row -> new Index(
                        row.getString(1),
                        Stream.ofNullable(row.getString(2)).toList(),
                        row.getString(1).equals("PRIMARY"),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getLong(5)))) {
            indexes.merge(part.name(), part, Index::followedBy);
        }
        return List.copyOf(indexes.values());
    }

    private static Column column(Dialect dialect, ResultSet row, List<String> checks) throws SQLException {
        String quoted = dialect.quote(row.getString(1));
        String extra = Ascii.toLowerCase(row.getString(10));
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        Map.of(
                        "auto_increment",
                        Column.Trait.IDENTITY,
                        "on update",
                        Column.Trait.AUTO_UPDATING,
                        " generated",
                        Column.Trait.GENERATED)
                .forEach((word, trait) -> {
                    if (extra.contains(word)) {
                        traits.add(trait);
                    }
                });
        if (row.getBoolean(11)) {
            traits.add(Column.Trait.HAS_DEFAULT);
        }
        if (row.getBoolean(13)) {
            traits.add(Column.Trait.IDENTITY);
        }
        // MariaDB's JSON is text with this check.
        boolean json = checks.contains("json_valid(" + quoted + ")")
                || checks.contains("json_valid(\"" + row.getString(1) + "\")");
        MySqlTypes type = new MySqlTypes(
                row.getString(2),
                json ? "jsontext" : row.getString(3),
                Math.max(row.getLong(4), row.getLong(5)),
                row.getInt(6),
                Strings.nullToEmpty(row.getString(7)),
                Strings.nullToEmpty(row.getString(8)),
                row.getString(12));
        return new Column(row.getString(1), quoted, type.map(), row.getString(9).equals("YES"), traits);
    }

    private static boolean cascades(String rule) {
        return rule.equals("CASCADE") || rule.startsWith("SET");
    }

    /** The binary comparison keeps apart tables whose names differ only in letter case. */
    static Sql named(String schemaColumn, TableName table) {
        Sql name = Sql.value(table.name());
        return Sql.of(
                " WHERE " + schemaColumn + " = ",
                Sql.value(table.schema()),
                " AND table_name = ",
                name,
                " AND CAST(table_name AS BINARY) = CAST(",
                name,
                " AS BINARY)");
    }
}
