package io.tablediff.run;

import io.tablediff.connection.Pools;
import io.tablediff.connection.Sessions;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Cancellation;
import java.time.Duration;
import java.util.Optional;

/** All that the processors of one flow share on one node. */
public final class RunContext {
    private final Pools pools;
    private final SyncPolicy policy;
    private final Node node;
    private final Checkpoint checkpoint;
    private final ChunkLedger chunks;
    private final TableCache tables;
    private final Watchdog watchdog;
    private final ChunkPlanner planner;

    public RunContext(Pools pools, SyncPolicy policy, StateStore store, Node node, Duration stallTimeout) {
        this.pools = pools;
        this.policy = policy;
        this.node = node;
        this.checkpoint = new Checkpoint(store);
        this.chunks = new ChunkLedger(checkpoint);
        this.tables = new TableCache(chunks);
        this.watchdog = new Watchdog(checkpoint, stallTimeout);
        this.planner = new ChunkPlanner(checkpoint, tables, watchdog);
    }

    public Sessions sessions(Cancellation cancellation) {
        return new Sessions(pools, cancellation);
    }

    public SyncPolicy policy() {
        return policy;
    }

    public Node node() {
        return node;
    }

    public RunStarter starter() {
        return new RunStarter(checkpoint, tables, node);
    }

    public ChunkPlanner planner() {
        return planner;
    }

    public TableCache tables() {
        return tables;
    }

    public ChunkLedger chunks() {
        return chunks;
    }

    public ParkedLedger parked() {
        return new ParkedLedger(checkpoint);
    }

    public SavedDeletes savedDeletes() {
        return new SavedDeletes(checkpoint, policy);
    }

    public Watchdog watchdog() {
        return watchdog;
    }

    public RunHistory history() {
        return new RunHistory(checkpoint, node);
    }

    /** Empty between runs. */
    public Optional<RunProgress> progress() {
        return checkpoint.read(state -> state.find(RunState.RUN).map(run -> RunProgress.of(state)));
    }
}
