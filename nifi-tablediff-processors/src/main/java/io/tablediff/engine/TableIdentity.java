package io.tablediff.engine;

import io.tablediff.connection.Sessions;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePair;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A hash of which two tables a pair of names stands for, and of their columns. It is never zero. */
final class TableIdentity {
    /** For a table that is gone, or that the account may no longer read. */
    private static final long MISSING = 1;

    private TableIdentity() {}

    /** The schema is the fingerprint of the columns, which planning has already. */
    static long of(Sessions sessions, int number, TablePair table, String schema) {
        return hash(number, schema, sessions.onBoth(session -> incarnation(session, table)));
    }

    /** By number, the identities that these tables have now. */
    static Map<Integer, Long> read(Sessions sessions, List<TablePair> selection, List<Integer> numbers) {
        Map<Integer, Long> identities = new HashMap<>();
        for (int number : numbers) {
            TablePair table = selection.get(number);
            try {
                identities.put(number, of(sessions, number, table, TableMatch.fingerprint(table.describe(sessions))));
            } catch (DatabaseException e) {
                throw e;
            } catch (DiffException gone) {
                identities.put(number, MISSING);
            }
        }
        return identities;
    }

    private static String incarnation(Session session, TablePair table) {
        return session.dialect().catalog().incarnation(session, table.names().on(session.side()));
    }

    private static long hash(int number, String schema, Both<String> incarnations) {
        return Long.parseUnsignedLong(Json.fingerprint(List.of(number, schema, incarnations)), 16) | 1;
    }
}
