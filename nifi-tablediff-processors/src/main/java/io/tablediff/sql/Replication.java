package io.tablediff.sql;

import io.tablediff.model.Both;
import io.tablediff.model.TableName;
import java.util.Optional;

/** What an engine can tell about its own replication. A missing right is never an error here. */
public interface Replication {
    /** Where a replica stands against a position of the source. */
    enum Progress {
        PASSED,
        BEHIND,
        /** Behind, and not applying changes. */
        STOPPED
    }

    /** Whether replication is seen to write to this table, from whichever server. */
    boolean isReplica(Session session, TableName table);

    /** Whether the server hides its replication from this account, and shows signs of being a replica. */
    default boolean mayBeHiddenReplica(Session session, Session otherSide) {
        return false;
    }

    /** Whether the second table gets its changes from the first, or may do so for all that this account can see. */
    boolean mayFeed(Both<Session> sessions, Both<TableName> tables);

    /**
     * A position that covers all that the source has shown so far. Empty unless the target's table is seen to follow
     * this very source, since another server's positions prove nothing.
     */
    Optional<String> position(Both<Session> sessions, TableName target);

    Progress progress(Both<Session> sessions, TableName target, String position);
}
