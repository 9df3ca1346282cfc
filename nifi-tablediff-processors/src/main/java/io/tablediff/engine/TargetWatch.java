package io.tablediff.engine;

import com.google.common.base.Suppliers;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.run.Event;
import io.tablediff.run.Mode;
import io.tablediff.run.RunHeader;
import io.tablediff.run.RunState;
import io.tablediff.sql.Replication;
import io.tablediff.sql.Table;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds out, for one task, whether changes may be on their way to a chunk's target table. */
final class TargetWatch {
    private final DiffEngine engine;
    private final Sessions sessions;
    private final Chunk chunk;
    private final Table target;
    private final Supplier<Optional<Replication>> replica;
    private final Supplier<Both<String>> counters;

    /** What the run knows. The counters say nothing about others once the run itself has written. */
    private record Known(boolean repairs, boolean live, long lagMillis, Optional<Both<String>> countersAtStart) {}

    TargetWatch(DiffEngine engine, Sessions sessions, Chunk chunk, Table target) {
        this.engine = engine;
        this.sessions = sessions;
        this.chunk = chunk;
        this.target = target;
        this.replica = Suppliers.memoize(() -> target.dialect()
                .replication()
                .filter(replication -> replication.isReplica(sessions.on(Side.TARGET), target.name())));
        this.counters = Suppliers.memoize(() -> WriteCounters.read(sessions));
    }

    boolean isReplica() {
        return replica.get().isPresent();
    }

    /** Where the source is now. Empty unless the target is a replica that follows it. */
    String position() {
        return replica.get()
                .flatMap(replication -> replication.position(Both.of(sessions::on), target.name()))
                .orElse("");
    }

    Replication.Progress progress(String position) {
        return position.isEmpty()
                ? Replication.Progress.PASSED
                : target.dialect().replication().orElseThrow().progress(Both.of(sessions::on), target.name(), position);
    }

    /** A comparison with a replica that follows the source needs no more than its position. */
    Recheck.Terms terms(boolean follows) {
        Known known = known();
        boolean watches = !engine.policy().assumeIdleTarget() && (known.repairs() || !follows);
        boolean live = watches && (known.live() || seesWrites(known));
        return new Recheck.Terms(
                chunk.comparison().recheckMillis(),
                watches && (known.repairs() || live),
                live,
                known.lagMillis(),
                engine.store().stallTimeout());
    }

    /** Whether both servers show that nothing was written since the run began. */
    boolean nobodyWrote() {
        Known known = known();
        return !known.live()
                && known.countersAtStart()
                        .filter(start -> !start.any(String::isEmpty) && start.equals(counters.get()))
                        .isPresent();
    }

    private boolean seesWrites(Known known) {
        boolean moved = known.countersAtStart()
                .filter(start -> !start.all(String::isEmpty) && !start.equals(counters.get()))
                .isPresent();
        // Asked again, since a task of this run may have begun to write while the counters were read.
        return moved
                && known().countersAtStart().isPresent()
                && engine.store().tell(chunk.id().run(), new Event.WritesSeen(0));
    }

    private Known known() {
        return engine.store()
                .readRun(chunk.id().run(), run -> {
                    RunHeader header = run.header();
                    boolean repairs = header.mode() == Mode.UNDECIDED
                            ? engine.components().repairs().orElse(false)
                            : header.mode() == Mode.REPAIR && header.state() == RunState.COMPARING;
                    return Optional.of(new Known(
                            repairs,
                            header.isLive(),
                            header.lagMillis(),
                            header.hasWritten()
                                    ? Optional.empty()
                                    : Optional.of(run.spec().writeCounters())));
                })
                .orElse(new Known(false, false, 0, Optional.empty()));
    }
}
