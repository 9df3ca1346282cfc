package io.tablediff.engine;

import com.google.common.base.Suppliers;
import io.tablediff.checksum.ChecksumResult;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffException;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.repair.Fix;
import io.tablediff.repair.RepairTable;
import io.tablediff.run.ChunkResult;
import io.tablediff.run.ChunkState;
import io.tablediff.run.Event;
import io.tablediff.sql.KeyRange;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares one chunk, and holds its differences back for as long as {@link Recheck} asks.
 *
 * @param <F> the files that the differences are put in
 */
public final class ChunkComparison<F extends FixSink> {
    private final DiffEngine engine;
    private final Sessions sessions;
    private final Chunk chunk;
    private final Supplier<F> files;
    private final TableWork work;
    private final TargetWatch watch;

    /** What is to become of the chunk's FlowFile. */
    public sealed interface Next<F> {}

    /** The differences stand. They may be written to a replica only if it was seen to have caught up. */
    public record Found<F>(F records, ChunkResult result, boolean caughtUp) implements Next<F> {}

    /** The differences that waited all stand, as nobody has written to either database. */
    public record Unchanged<F>(ChunkResult result, boolean caughtUp) implements Next<F> {}

    /** The chunk is to come back with these records, the confirmed ones first. */
    public record Parked<F>(Recheck state, List<F> records, long millis) implements Next<F> {}

    /** The chunk is to come back as it is. */
    public record Delayed<F>(long millis) implements Next<F> {}

    /** Where a chunk's records go. Neither, if the run no longer waits for them. */
    public record Delivery(boolean differences, boolean fixes) {}

    /** Ends a comparison that has found enough. */
    private static final class EnoughException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public ChunkComparison(DiffEngine engine, Sessions sessions, Chunk chunk, Supplier<F> files) {
        this.engine = engine;
        this.sessions = sessions;
        this.chunk = chunk;
        this.files = files;
        this.work = engine.cache().table(sessions, chunk);
        this.watch =
                new TargetWatch(engine, sessions, chunk, work.plan().match().table(Side.TARGET));
    }

    public RepairTable table() {
        return work.records();
    }

    /** The checksums are null if they are still to be taken. */
    public Next<F> compare(@Nullable ChecksumResult checksums) {
        F records = files.get();
        ChunkResult result = chunk.sweep() ? sweep(records) : find(chunk, checksums, records);
        if (result.found().total() == 0) {
            return new Found<>(records, result, true);
        }
        String position = watch.position();
        boolean proven = !watch.isReplica() || !position.isEmpty();
        if (!proven) {
            tell(new Event.TableNoted(
                    chunk.id().table(),
                    "The target is a replica, but is not seen to follow the source, so differences may be lag"));
        }
        Recheck.Terms terms = watch.terms(!position.isEmpty());
        return terms.needWait() || !position.isEmpty()
                ? new Parked<>(
                        Recheck.begin(result, position, proven, engine.store().now()),
                        List.of(records),
                        terms.firstWait())
                : new Found<>(records, result, proven);
    }

    /** Takes the next look at the records that waited, which the reader hands over. */
    public Next<F> lookAgain(Recheck state, Consumer<Consumer<Iterator<Fix>>> reader) {
        Recheck.Terms terms = watch.terms(!state.position().isEmpty());
        return switch (state.gate(
                watch.progress(state.position()), terms, engine.store().now())) {
            case Recheck.Fail fail -> throw new DiffException(fail.cause());
            case Recheck.Wait wait -> new Delayed<>(wait.millis());
            case Recheck.Look look -> {
                boolean needless =
                        state.round() == 1 && terms.delayMillis() == 0 && !watch.isReplica() && watch.nobodyWrote();
                yield needless
                        ? new Unchanged<>(state.first(), look.proven())
                        : look(state, terms, look.proven(), reader);
            }
        };
    }

    /** Tells the run what the chunk holds. This comes before the records leave, so that no repair can lower the counts. */
    public Delivery count(ChunkResult result, boolean fixesConnected) {
        ChunkId id = chunk.id();
        Optional<Event> sized = new Guards(engine, sessions, id.run()).size(chunk, work.plan(), result);
        return engine.store().update(change -> {
            sized.ifPresent(event -> change.tell(id.run(), event));
            Optional<ChunkState> state = change.tell(id.run(), new Event.ChunkCompared(id, result, fixesConnected))
                    ? change.checkpoint()
                            .run(id.run())
                            .map(run -> run.tables().get(id.table()))
                            .flatMap(table -> table.stateOf(id.chunk()))
                    : Optional.empty();
            // A sweep finds again what other chunks have reported.
            return new Delivery(state.isPresent() && !chunk.sweep(), state.equals(Optional.of(ChunkState.REPAIRING)));
        });
    }

    private ChunkResult find(Chunk range, @Nullable ChecksumResult checksums, F records) {
        ChecksumResult first = checksums != null ? checksums : work.comparer().checksum(sessions, range);
        // What may be only lag must not use up the limit.
        Supplier<Boolean> stopsAtLimit =
                Suppliers.memoize(() -> watch.position().isEmpty()
                        && chunk.comparison().recheckMillis() == 0
                        && !watch.terms(false).live());
        try {
            Both<Long> rows = work.comparer().compare(sessions, range, first, (row, change) -> {
                for (long copy = 0; copy < row.records(); copy++) {
                    if (isAtLimit(records) && stopsAtLimit.get()) {
                        throw new EnoughException();
                    }
                    records.add(new Fix(table(), row, change));
                }
            });
            return new ChunkResult(rows, records.counts(), false, 0);
        } catch (EnoughException enough) {
            Counts found = records.counts();
            Both<Long> atLeast =
                    Both.of(side -> first.matchedRows() + found.changed() + found.get(DiffKind.onlyOn(side)));
            return new ChunkResult(atLeast, found, true, 0);
        }
    }

    /** A sweep can span the whole table. It is one FlowFile, so that its fixes meet on one node, but is read in pieces. */
    private ChunkResult sweep(F records) {
        RangeSplitter splitter = work.comparer().splitter();
        long rows = chunk.layout().estimatedRows();
        int pieces = (int) (rows / splitter.chunkRows(0));
        List<Row> bounds = pieces < 2 || chunk.window() != null
                ? List.of()
                : splitter.split(sessions, chunk.range(), rows, pieces);
        for (KeyRange range : chunk.range().split(bounds)) {
            find(chunk.within(range), null, records);
            sessions.release();
        }
        return new ChunkResult(new Both<>(0L, 0L), records.counts(), false, 0);
    }

    private Next<F> look(
            Recheck state, Recheck.Terms before, boolean proven, Consumer<Consumer<Iterator<Fix>>> reader) {
        // Taken before the rows are read, which must be at least as old as the round counts as.
        long lookedAt = engine.store().now();
        SortedRecords<F> look = new SortedRecords<>(table(), files);
        reader.accept(records -> look.sort(sessions, state.confirmed(), records));
        long now = engine.store().now();
        boolean arrived = look.arrived && before.secondLook();
        if (arrived) {
            tell(new Event.WritesSeen(state.lagShown(lookedAt)));
        }
        boolean anyLeft = look.steady.counts().total() > state.confirmed()
                || look.changed.counts().total() > 0;
        if (anyLeft && state.goesOn(watch.terms(!state.position().isEmpty()), arrived, lookedAt)) {
            state.overdue(before, now).ifPresent(cause -> {
                throw new DiffException(cause);
            });
            Recheck later = state.looked(proven, lookedAt);
            return new Parked<>(later, List.of(look.steady, look.changedAsBefore), later.nextWait());
        }
        long unstable = look.changed.counts().total();
        if (unstable == 0 || state.isLastRound()) {
            return new Found<>(
                    look.steady,
                    new ChunkResult(
                            state.first().rows(),
                            look.steady.counts(),
                            state.first().capped(),
                            unstable),
                    proven);
        }
        String position = watch.position();
        return new Parked<>(
                state.nextRound(
                        look.steady.counts().total(),
                        position,
                        proven && (!watch.isReplica() || !position.isEmpty()),
                        now),
                List.of(look.steady, look.changed),
                before.firstWait());
    }

    private boolean isAtLimit(F records) {
        long limit = chunk.comparison().maxDifferences();
        return limit > 0 && records.counts().total() >= limit && !chunk.sweep();
    }

    private void tell(Event event) {
        engine.store().tell(chunk.id().run(), event);
    }
}
