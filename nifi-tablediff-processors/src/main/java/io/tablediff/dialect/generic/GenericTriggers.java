package io.tablediff.dialect.generic;

import com.google.common.base.Strings;
import io.tablediff.model.TableName;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Triggers;
import io.tablediff.sql.WriteKind;
import java.util.List;
import java.util.Optional;

/** JDBC metadata has no triggers, so each known catalog is tried in turn. If none answers, they count as unknown. */
final class GenericTriggers {
    /** Each gives names, events and schemas, and is followed by the table's name. The last four are for engines never tried. */
    private static final List<String> CATALOGS = List.of(
            // The standard's
            "SELECT TRIGGER_NAME, EVENT_MANIPULATION, EVENT_OBJECT_SCHEMA FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_TABLE = ",
            // Derby
            "SELECT TRIGGERNAME, CASE EVENT WHEN 'I' THEN 'INSERT' WHEN 'U' THEN 'UPDATE' ELSE 'DELETE' END, SCHEMANAME FROM SYS.SYSTRIGGERS G JOIN SYS.SYSTABLES T ON T.TABLEID = G.TABLEID JOIN SYS.SYSSCHEMAS S ON S.SCHEMAID = T.SCHEMAID WHERE TABLENAME = ",
            // SQLite, which has the events only in the CREATE statement
            "SELECT name, substr(sql, 1, instr(upper(sql), ' ON ')), '' FROM sqlite_master WHERE type = 'trigger' AND tbl_name COLLATE NOCASE = ",
            // Oracle
            "SELECT TRIGGER_NAME, TRIGGERING_EVENT, TABLE_OWNER FROM ALL_TRIGGERS WHERE STATUS = 'ENABLED' AND TABLE_NAME = ",
            // SQL Server
            "SELECT g.name, e.type_desc, OBJECT_SCHEMA_NAME(g.parent_id) FROM sys.triggers g JOIN sys.trigger_events e ON e.object_id = g.object_id WHERE g.is_disabled = 0 AND OBJECT_NAME(g.parent_id) = ",
            // Db2
            "SELECT TRIGNAME, '', TABSCHEMA FROM SYSCAT.TRIGGERS WHERE TABNAME = ",
            // Firebird
            "SELECT RDB$TRIGGER_NAME, '', '' FROM RDB$TRIGGERS WHERE RDB$SYSTEM_FLAG = 0 AND RDB$TRIGGER_INACTIVE = 0 AND RDB$RELATION_NAME = ");

    private GenericTriggers() {}

    static Triggers of(Session session, TableName table) {
        for (String catalog : CATALOGS) {
            try {
                List<Optional<Triggers.Named>> found = session.query(Sql.of(catalog, Sql.value(table.name())), row -> {
                    Triggers.Named trigger = new Triggers.Named(
                            row.getString(1).strip(), WriteKind.namedIn(Strings.nullToEmpty(row.getString(2))));
                    boolean here = Strings.nullToEmpty(row.getString(3)).strip().equals(table.schema());
                    return here ? Optional.of(trigger) : Optional.empty();
                });
                return new Triggers(found.stream().flatMap(Optional::stream).toList(), true, "");
            } catch (DatabaseException e) {
                if (e.isTransient()) {
                    throw e;
                }
                session.rollback();
            }
        }
        return new Triggers(List.of(), false, "");
    }
}
