package io.tablediff.connection;

import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.sql.Database;
import java.util.List;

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
    public String fingerprint() {
        return Json.fingerprint(
                both.map(database -> List.of(database.identity(), database.url(), database.defaultSchema())));
    }

    /** Whether both pools lead to one running database. */
    public boolean areOne() {
        return both.map(Database::instance).same();
    }
}
