package io.tablediff.plan;

import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.settings.ComparisonSpec;
import io.tablediff.sql.Database;
import io.tablediff.sql.Table;
import java.util.Optional;

/** Finds the tables of a comparison in the two databases. */
public record TableFinder(Sessions sessions, Databases databases) {
    public Selection select(ComparisonSpec spec) {
        return new TableSelector(
                        sessions.onBoth(session -> session.dialect().catalog().tables(session)),
                        databases.both().map(Database::defaultSchema))
                .select(spec.tables());
    }

    /** Also refuses a setting that applies to none of the tables. */
    public Selection selectAndCheck(ComparisonSpec spec) {
        Selection selection = select(spec);
        TableSpec.check(spec, selection.tables(), table -> describe(sessions, table));
        return selection;
    }

    public TablePlan plan(ComparisonSpec spec, TablePair table) {
        if (databases.areOne() && table.names().same()) {
            throw new DiffException("The source and the target are the same table, "
                    + table.names().source() + " in "
                    + databases.both().source().url());
        }
        return TablePlan.choose(sessions, new TableSpec(spec, table));
    }

    /** Empty if the table cannot be described, which fails it alone when its turn comes. */
    private static Optional<Both<Table>> describe(Sessions sessions, TablePair table) {
        try {
            return Optional.of(table.describe(sessions));
        } catch (DiffException e) {
            if (e.isTransient()) {
                throw e;
            }
            sessions.release();
            return Optional.empty();
        }
    }
}
