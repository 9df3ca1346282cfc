package io.tablediff.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.TableName;
import io.tablediff.settings.NamePattern;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Session;
import io.tablediff.sql.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table of a run.
 *
 * @param label its name in records and summaries: the source's, with the schema if the user typed one
 * @param family null unless it is compared apart from its parents and children; see {@link TableFamilies}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TablePair(
        String label, Both<TableName> names, @Nullable Family family) {

    /** Names the parents that brought the table into the run, whose settings are also its own. */
    public record Family(List<TableName> selectedThrough) {}

    public TablePair(String label, Both<TableName> names) {
        this(label, names, null);
    }

    /** Whether a per-table setting is meant for this table. */
    public boolean answersTo(NamePattern name) {
        return names.any(name::matches)
                || (family != null && family.selectedThrough().stream().anyMatch(name::matches));
    }

    /** Reads both descriptions at once. */
    public Both<Table> describe(Sessions sessions) {
        return sessions.onBoth(session -> describe(session, names.on(session.side()), family != null));
    }

    public static Table describe(Session session, TableName name, boolean ownRows) {
        Catalog catalog = session.dialect().catalog();
        Table table = ownRows ? catalog.describeOwnRows(session, name) : catalog.describe(session, name);
        if (table.columns().isEmpty()) {
            throw new DiffException("The " + session.side() + " has no table " + name + " that this account can read");
        }
        return table;
    }
}
