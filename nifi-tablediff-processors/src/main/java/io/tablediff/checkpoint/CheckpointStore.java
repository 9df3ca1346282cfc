package io.tablediff.checkpoint;

import io.tablediff.model.DiffException;
import io.tablediff.run.Event;
import io.tablediff.run.Run;
import io.tablediff.run.TableRun;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the checkpoint, and changes it by compare-and-set. One node's threads take turns, so that only nodes contend. */
public final class CheckpointStore {
    /** Above this the run takes on nothing new, so that the state stays within ZooKeeper's megabyte. */
    private static final int CROWDED_BYTES = 550_000;

    private final StateStore store;
    private final InstantSource clock;
    private final Duration stallTimeout;
    private final Consumer<String> warnings;
    private final CheckpointCodec codec = new CheckpointCodec();

    /** The entries that were last read or written, and what they stand for. Parsing them for each read would cost much. */
    private Map<String, String> entries = Map.of();

    private @Nullable Checkpoint decoded;

    /** The store is out of reach, and a write may or may not have happened. */
    static final class UnavailableException extends DiffException {
        private static final long serialVersionUID = 1L;

        UnavailableException(IOException cause) {
            super("The checkpoint cannot be reached: " + cause.getMessage(), cause);
        }

        @Override
        public boolean isTransient() {
            return true;
        }
    }

    /** The checkpoint within one change, and the time of that change. */
    public record Change(Checkpoint checkpoint, long now) {
        public boolean tell(String run, Event event) {
            return checkpoint.apply(run, event, now);
        }
    }

    public CheckpointStore(StateStore store, InstantSource clock, Duration stallTimeout, Consumer<String> warnings) {
        this.store = store;
        this.clock = clock;
        this.stallTimeout = stallTimeout;
        this.warnings = warnings;
    }

    /** The reader must not change the checkpoint, nor keep a part of it that can change. */
    public synchronized <T> T read(Function<Checkpoint, T> reader) {
        try {
            return reader.apply(decode(store.load()));
        } catch (IOException e) {
            throw new UnavailableException(e);
        }
    }

    /** Empty unless this is the live run. */
    public <T> Optional<T> readRun(String id, Function<Run, Optional<T>> reader) {
        return read(checkpoint -> checkpoint.run(id).flatMap(reader));
    }

    /** Empty unless the table is open. */
    public <T> Optional<T> readTable(String id, int table, Function<TableRun, Optional<T>> reader) {
        return readRun(id, run -> Optional.ofNullable(run.tables().get(table)).flatMap(reader));
    }

    /** False if the run is over or refuses the event. */
    public boolean tell(String run, Event event) {
        return update(change -> change.tell(run, event));
    }

    /**
     * The transition may run more than once. The run hears the time first, so that one which has outlived its Stall
     * Timeout while NiFi was down ends before any queued FlowFile can carry it on.
     */
    public synchronized <T> T update(Function<Change, T> transition) {
        try {
            while (true) {
                StateStore.Snapshot snapshot = store.load();
                Checkpoint checkpoint = decode(snapshot);
                // From here on it may differ from what is stored.
                decoded = null;
                Change change = new Change(checkpoint, clock.millis());
                checkpoint
                        .run()
                        .ifPresent(run -> change.tell(
                                run.spec().id(),
                                new Event.Tick(stallTimeout, CheckpointCodec.bytes(entries) > CROWDED_BYTES)));
                T result = transition.apply(change);
                Map<String, String> changed = codec.encode(checkpoint);
                if (changed.equals(entries) || snapshot.replaceWith(changed)) {
                    entries = changed;
                    decoded = checkpoint;
                    checkpoint.takeWarnings().forEach(warnings);
                    return result;
                }
            }
        } catch (IOException e) {
            throw new UnavailableException(e);
        }
    }

    public long now() {
        return clock.millis();
    }

    public Duration stallTimeout() {
        return stallTimeout;
    }

    private Checkpoint decode(StateStore.Snapshot snapshot) {
        Map<String, String> stored = snapshot.entries();
        if (decoded == null || !stored.equals(entries)) {
            decoded = null;
            decoded = codec.decode(stored);
            entries = stored;
        }
        return decoded;
    }
}
