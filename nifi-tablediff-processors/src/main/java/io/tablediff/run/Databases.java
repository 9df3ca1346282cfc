package io.tablediff.run;

import io.tablediff.dialect.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Comparison;
import io.tablediff.model.DiffException;
import io.tablediff.model.Json;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import io.tablediff.plan.TableSelector;
import io.tablediff.plan.TableSettings;
import io.tablediff.sql.Database;
import io.tablediff.sql.Table;
import java.util.List;
import java.util.Optional;

/** The two databases that the pools lead to. */
public record Databases(Both<Database> both) {
    public static Databases identify(Sessions sessions) {
        return new Databases(
                sessions.onBoth(session -> session.dialect().catalog().identify(session)));
    }

    /** For diff records, which outlive a change of address. */
    public Both<String> identities() {
        return both.map(database -> Json.fingerprint(database.identity()));
    }

    /** For the checkpoint, which a change of address discards. */
    String fingerprint() {
        return Json.fingerprint(
                both.map(database -> List.of(database.identity(), database.url(), database.defaultSchema())));
    }

    public List<TablePair> select(Sessions sessions, String tables) {
        return new TableSelector(
                        sessions.onBoth(session -> session.dialect().catalog().tables(session)),
                        both.map(Database::defaultSchema))
                .select(tables);
    }

    public TablePlan plan(Sessions sessions, Comparison comparison, TablePair table) {
        if (both.map(Database::instance).same() && table.names().same()) {
            throw new DiffException("The source and the target are the same table, "
                    + table.names().source() + " in " + both.source().url());
        }
        return TablePlan.choose(sessions, new TableSettings(comparison, table));
    }

    /** Empty if the table cannot be described, which fails it alone when its turn comes. */
    public static Optional<Both<Table>> describe(Sessions sessions, TablePair table) {
        try {
            return Optional.of(TableMatch.describe(sessions, table.names()));
        } catch (DiffException e) {
            if (e.isTransient()) {
                throw e;
            }
            sessions.release();
            return Optional.empty();
        }
    }
}
