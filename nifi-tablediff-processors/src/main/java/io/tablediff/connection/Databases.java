package io.tablediff.connection;

import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.sql.Database;
import io.tablediff.sql.Table;
import java.util.List;
import java.util.stream.Stream;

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

    /**
     * Further signs of a server that has no identity of its own, or none: its host, and when the table was made. The
     * first outlasts a change of the table and the second a move of the server, so one in common is enough.
     */
    public List<String> signs(Side side, Table table) {
        String host = both.on(side).host();
        return host.isEmpty()
                ? List.of()
                : Stream.of(host, table.created())
                        .filter(sign -> !sign.isEmpty())
                        .map(Json::fingerprint)
                        .toList();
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
