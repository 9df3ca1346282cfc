package io.tablediff.repair;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Side;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps writes from a replica that may be behind: a row that is still on its way would halt replication. */
final class ReplicaGuard {
    private final Sessions sessions;
    private final RepairOptions options;
    private final Map<List<Object>, Boolean> replicas = new HashMap<>();

    ReplicaGuard(Sessions sessions, RepairOptions options) {
        this.sessions = sessions;
        this.options = options;
    }

    /** Why the edit must not be written, if it must not. */
    Optional<String> refuse(Edit edit) {
        boolean proven = edit.database() == Side.TARGET
                && options.caughtUp().contains(edit.table().label());
        if (proven || options.allowUnprovenReplica() || !isReplica(edit)) {
            return Optional.empty();
        }
        return Optional.of("The " + edit.database()
                + " is a replica, and nothing proves that it has caught up, so a write could halt replication."
                + " Repair it in a run that waits for it, or set Allow Unproven Replica Repair");
    }

    private boolean isReplica(Edit edit) {
        return replicas.computeIfAbsent(
                List.of(edit.database(), edit.written().name()),
                absent -> edit.written()
                        .dialect()
                        .replication()
                        .filter(engine -> engine.isReplica(
                                sessions.on(edit.database()), edit.written().name()))
                        .isPresent());
    }
}
