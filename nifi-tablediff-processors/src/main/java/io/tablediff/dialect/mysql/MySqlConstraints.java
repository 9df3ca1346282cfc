package io.tablediff.dialect.mysql;

import io.tablediff.model.TableName;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Triggers;
import io.tablediff.sql.UniqueRule;
import io.tablediff.sql.WriteKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reads from information_schema what a write to a table has to reckon with. */
record MySqlConstraints(boolean mariaDb) {
    /** The catalog spells an account as {@code 'name'@'host'}. */
    private static final String OWN_GRANT = """
             WHERE privilege_type IN (%s) AND grantee = CONCAT(QUOTE(LEFT(CURRENT_USER(), CHAR_LENGTH(CURRENT_USER()) - CHAR_LENGTH(SUBSTRING_INDEX(CURRENT_USER(), '@', -1)) - 1)),
                '@', QUOTE(SUBSTRING_INDEX(CURRENT_USER(), '@', -1)))\
            """;

    List<UniqueRule> uniqueRules(Session session, TableName table) {
        Map<String, String> generated = new HashMap<>();
        session.query(
                        Sql.of(
                                "SELECT column_name, generation_expression FROM information_schema.columns",
                                MySqlCatalog.named("table_schema", table),
                                " AND generation_expression <> ''"),
                        row -> Map.entry(row.getString(1), unescape(row.getString(2))))
                .forEach(column -> generated.put(column.getKey(), column.getValue()));
        Sql terms = Sql.of(
                "SELECT index_name, column_name, sub_part, " + (mariaDb ? "NULL" : "expression")
                        + " FROM information_schema.statistics",
                MySqlCatalog.named("table_schema", table),
                " AND non_unique = 0 ORDER BY index_name, seq_in_index");
        return UniqueRule.joined(session.query(terms, row -> {
            String column = row.getString(2);
            int prefix = row.getInt(3);
            UnaryOperator<String> cut = sql -> prefix == 0 ? sql : "LEFT(" + sql + ", " + prefix + ")";
            String indexed = column == null
                    ? unescape(row.getString(4))
                    : session.dialect().quote(column);
            UniqueRule.Term term =
                    new UniqueRule.Term(cut.apply(indexed), cut.apply(generated.getOrDefault(column, indexed)), "=");
            return new UniqueRule(
                    row.getString(1),
                    List.of(term),
                    "",
                    column == null || prefix > 0 || generated.containsKey(column),
                    false);
        }));
    }

    /**
     * MySQL shows a table's triggers only to an account with the TRIGGER right, and MariaDB to any that may write it.
     * Neither tells which tables lie under a view.
     */
    Triggers triggers(Session session, TableName table) {
        Sql schema = Sql.value(table.schema());
        Sql name = Sql.value(table.name());
        List<Triggers.Named> known = session.query(
                Sql.of("SELECT trigger_name, event_manipulation", listing(table), " ORDER BY 1"),
                row -> new Triggers.Named(row.getString(1), WriteKind.namedIn(row.getString(2))));
        String own = OWN_GRANT.formatted(mariaDb ? "'TRIGGER', 'INSERT', 'UPDATE', 'DELETE'" : "'TRIGGER'");
        Sql shown = Sql.of(
                "SELECT COUNT(*) FROM information_schema.tables",
                MySqlCatalog.named("table_schema", table),
                " AND table_type <> 'VIEW'",
                " AND (EXISTS (SELECT 1 FROM information_schema.user_privileges",
                own,
                ")",
                " OR EXISTS (SELECT 1 FROM information_schema.schema_privileges",
                own,
                " AND table_schema = ",
                schema,
                ")",
                " OR EXISTS (SELECT 1 FROM information_schema.table_privileges",
                own,
                " AND table_schema = ",
                schema,
                " AND table_name = ",
                name,
                "))");
        return new Triggers(known, !known.isEmpty() || session.queryLong(shown) > 0, "");
    }

    /** The FROM and WHERE clauses for a table's triggers. */
    static Sql listing(TableName table) {
        return Sql.of(
                " FROM information_schema.triggers WHERE event_object_schema = ",
                Sql.value(table.schema()),
                " AND event_object_table = ",
                Sql.value(table.name()));
    }

    /** MySQL's catalog puts a backslash before each quote and backslash of an expression. */
    private String unescape(String expression) {
        return mariaDb ? expression : expression.replaceAll("\\\\(['\\\\])", "$1");
    }
}
