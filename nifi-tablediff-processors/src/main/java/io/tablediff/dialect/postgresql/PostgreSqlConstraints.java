package io.tablediff.dialect.postgresql;

import com.google.common.collect.Maps;
import io.tablediff.model.TableName;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Triggers;
import io.tablediff.sql.UniqueRule;
import io.tablediff.sql.WriteKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads from pg_catalog what a write to a table has to reckon with. */
final class PostgreSqlConstraints {
    /**
     * A key that is declared on a single partition counts as one of the whole table. The copies that the server makes of
     * a key for each partition on its far end do not count.
     */
    private static final String FOREIGN_KEYS = """
            , members (id) AS (SELECT oid FROM t UNION SELECT relid::oid FROM t, pg_partition_tree(t.oid)),
            keys AS (SELECT k.*, CASE WHEN k.conrelid IN (TABLE members) THEN t.oid ELSE k.conrelid END AS child,
                    CASE WHEN k.confrelid IN (TABLE members) THEN t.oid ELSE k.confrelid END AS parent
                FROM t, pg_constraint k LEFT JOIN pg_constraint whole ON whole.oid = k.conparentid
                WHERE k.contype = 'f' AND (k.conrelid IN (TABLE members) OR k.confrelid IN (TABLE members))
                    AND (whole.oid IS NULL OR t.oid IN (k.conrelid, k.confrelid) AND t.oid NOT IN (whole.conrelid, whole.confrelid)))
            SELECT cn.nspname, c.relname, pn.nspname, p.relname, k.confdeltype IN ('c', 'n', 'd'), k.confupdtype IN ('c', 'n', 'd'),
                ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey) ORDER BY array_position(k.conkey, attnum)),
                ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = ANY (k.confkey) ORDER BY array_position(k.confkey, attnum)),
                k.condeferrable, c.relkind = 'r', p.relkind = 'r'
            FROM keys k JOIN pg_class c ON c.oid = k.child JOIN pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_class p ON p.oid = k.parent JOIN pg_namespace pn ON pn.oid = p.relnamespace
            ORDER BY k.conname""";

    /** A row for each term. NULLS NOT DISTINCT came with release 15, hence to_jsonb. */
    private static final String UNIQUE_RULES = """
            SELECT c.relname, coalesce(pg_get_expr(i.indpred, t.oid), ''), NOT i.indimmediate,
                i.indpred IS NOT NULL OR i.indisexclusion OR i.indkey[n - 1] = 0 OR g.adbin IS NOT NULL OR nulls_collide,
                pg_get_indexdef(c.oid, n, true), pg_get_expr(g.adbin, t.oid),
                coalesce((SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = k.conexclop[n]),
                    CASE WHEN nulls_collide THEN 'IS NOT DISTINCT FROM' ELSE '=' END)
            FROM t JOIN pg_index i ON i.indrelid = t.oid AND (i.indisunique OR i.indisexclusion) JOIN pg_class c ON c.oid = i.indexrelid
            CROSS JOIN generate_series(1, i.indnkeyatts) n
            CROSS JOIN coalesce(to_jsonb(i)->>'indnullsnotdistinct' = 'true', false) nulls_collide
            LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.conindid = c.oid AND k.conexclop IS NOT NULL
            LEFT JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = i.indkey[n - 1] AND a.attgenerated <> ''
            LEFT JOIN pg_attrdef g ON g.adrelid = t.oid AND g.adnum = a.attnum
            ORDER BY c.relname, n""";

    /**
     * Each trigger and rule with the bits of tgtype for its events, and with when it is enabled: O as usual, R only in
     * the replica role, A always. A write to a view reaches the tables under it. An update can move a row to another
     * partition, as a delete and an insert. Deferrable unique constraints are checked by triggers of the server's own.
     */
    private static final String TRIGGERS = """
            , reached (id) AS (SELECT oid FROM t UNION SELECT next.id FROM reached r, LATERAL (
                SELECT inhrelid FROM pg_inherits WHERE inhparent = r.id AND %s
                UNION ALL
                SELECT d.refobjid FROM pg_rewrite w JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
                WHERE w.ev_class = r.id AND w.ev_type = '1' AND d.refclassid = 'pg_class'::regclass) next (id))
            SELECT tgname, tgtype | CASE WHEN t.relkind = 'p' AND tgtype & 1 = 1 THEN 16 ELSE 0 END, tgenabled::text, tgfoid = 'unique_key_recheck'::regproc,
                t.relkind = 'v', current_setting('session_replication_role') = 'replica'
            FROM t, reached JOIN pg_trigger ON tgrelid = id
            WHERE tgfoid::regproc::text NOT LIKE '\"RI_FKey%%'
            UNION ALL
            SELECT rulename, CASE ev_type WHEN '3' THEN 4 WHEN '4' THEN 8 ELSE 16 END, ev_enabled::text, false,
                t.relkind = 'v', current_setting('session_replication_role') = 'replica'
            FROM t, reached JOIN pg_rewrite ON ev_class = id WHERE ev_type <> '1'
            ORDER BY 1""";

    private static final Map<WriteKind, Integer> EVENT_BITS =
            Map.of(WriteKind.INSERT, 4, WriteKind.DELETE, 8, WriteKind.UPDATE, 16);

    private record Listed(
            String name, int type, String enabled, boolean checksUniqueness, boolean onView, boolean replicaRole) {
        boolean fires() {
            return !checksUniqueness && (enabled.equals("A") || enabled.equals(replicaRole ? "R" : "O"));
        }

        Set<WriteKind> events() {
            return Maps.filterValues(EVENT_BITS, bit -> (type & bit) != 0).keySet();
        }

        Optional<String> suspensionObstacle() {
            if (checksUniqueness) {
                return Optional.of("its deferrable unique or exclusion constraints would go unchecked");
            }
            if (onView) {
                return Optional.of("it is a view, whose tables' references could not be checked");
            }
            return events().isEmpty() || !Set.of("A", "R").contains(enabled)
                    ? Optional.empty()
                    : Optional.of(name + " is enabled for replicas, and would fire all the same");
        }
    }

    private PostgreSqlConstraints() {}

    static List<ForeignKey> foreignKeys(Session session, TableName table) {
        return session
                .query(
                        Sql.of("WITH ", PostgreSqlCatalog.named(table), FOREIGN_KEYS),
                        row -> new ForeignKey(
                                PostgreSqlCatalog.name(row, 1),
                                PostgreSqlCatalog.names(row, 7),
                                PostgreSqlCatalog.name(row, 3),
                                PostgreSqlCatalog.names(row, 8),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                row.getBoolean(9),
                                inheritable(row)))
                .stream()
                .distinct()
                .toList();
    }

    static List<UniqueRule> uniqueRules(Session session, TableName table) {
        return UniqueRule.joined(session.query(Sql.of("WITH ", PostgreSqlCatalog.named(table), UNIQUE_RULES), row -> {
            String indexed = forJdbc(row.getString(5));
            String generated = row.getString(6);
            UniqueRule.Term term = new UniqueRule.Term(
                    indexed, generated == null ? indexed : forJdbc(generated), forJdbc(row.getString(7)));
            return new UniqueRule(
                    row.getString(1), List.of(term), forJdbc(row.getString(2)), row.getBoolean(4), row.getBoolean(3));
        }));
    }

    static Triggers triggers(Session session, TableName table, boolean ownRows) {
        List<Listed> listed = session.query(
                Sql.of("WITH RECURSIVE ", PostgreSqlCatalog.named(table), TRIGGERS.formatted(!ownRows)),
                row -> new Listed(
                        row.getString(1),
                        row.getInt(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getBoolean(6)));
        return new Triggers(
                listed.stream()
                        .filter(Listed::fires)
                        .map(trigger -> new Triggers.Named(trigger.name(), trigger.events()))
                        .toList(),
                true,
                listed.stream()
                        .flatMap(trigger -> trigger.suspensionObstacle().stream())
                        .findFirst()
                        .orElse(""));
    }

    private static Set<TableName> inheritable(ResultSet row) throws SQLException {
        Set<TableName> tables = new HashSet<>();
        if (row.getBoolean(10)) {
            tables.add(PostgreSqlCatalog.name(row, 1));
        }
        if (row.getBoolean(11)) {
            tables.add(PostgreSqlCatalog.name(row, 3));
        }
        return tables;
    }

    /** Outside quotes, the driver takes the question mark of an operator for a parameter unless it is doubled. */
    private static String forJdbc(String sql) {
        return Pattern.compile("'[^']*'|\"[^\"]*\"|\\?")
                .matcher(sql)
                .replaceAll(found -> found.group().equals("?") ? "??" : "$0");
    }
}
