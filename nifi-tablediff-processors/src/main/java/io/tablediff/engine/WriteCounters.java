package io.tablediff.engine;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;

/** Tells whether anybody has written to the two servers, by a counter that each keeps anyway. */
final class WriteCounters {
    private WriteCounters() {}

    /** Empty on a side whose engine has none. */
    static Both<String> read(Sessions sessions) {
        return sessions.onBoth(session -> session.dialect().catalog().writeCounter(session));
    }
}
