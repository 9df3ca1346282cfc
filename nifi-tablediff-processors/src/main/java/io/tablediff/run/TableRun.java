package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.tablediff.model.Outcome;
import io.tablediff.model.Row;
import io.tablediff.plan.ChunkId;
import io.tablediff.plan.TablePair;
import io.tablediff.summary.TableSummary;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One open table of a run: its open chunks and its totals, but nothing for each chunk that is settled. */
@Stored
public final class TableRun {
    @Nullable
    TablePair pair;

    TableState state = TableState.PLANNING;

    /** Whether this is the table's second pass, which only looks for what triggers did. */
    boolean verifying;

    /** Null until the table is described. */
    @Nullable
    TableFacts facts;

    /** Null when all chunks of the round are cut. */
    @Nullable
    Cursor cursor;

    int nextChunk;
    NavigableMap<Integer, ChunkRun> chunks = new TreeMap<>();
    TableTotals totals = new TableTotals();

    /** Null until the table has fixes. */
    @Nullable
    TableRepair repair;

    @Nullable
    Witness witness;

    /** Where the cutting of a round stands: so many chunks are cut, and the next starts after this bound. */
    public record Cursor(int next, @Nullable Row after) {}

    /** What a table needs to know of its run. */
    record Context(Mode mode, int maxRounds, boolean crowded) {}

    static TableRun of(TablePair pair, boolean verifying) {
        TableRun table = new TableRun();
        table.pair = pair;
        table.verifying = verifying;
        table.cursor = new Cursor(0, null);
        return table;
    }

    /** False if the event is out of date, and then nothing has changed. */
    boolean apply(Event.OfTable event, Context run) {
        if ((event instanceof Event.OfChunk ofChunk && !isOpen(ofChunk.id()))
                || (event instanceof Event.OfFixes ofFixes && !expects(ofFixes.fixes()))) {
            return false;
        }
        return switch (event) {
            case Event.TablePlanned planned ->
                when(facts == null, () -> {
                    facts = planned.facts();
                    totals.describe(planned.differences(), run.crowded());
                    totals.shortfall = TableTotals.shorten(Strings.nullToEmpty(planned.shortfall()), run.crowded());
                });
            case Event.ChunkOpened opened ->
                when(facts != null && cursor != null && opened.chunk() == nextChunk, () -> open(opened));
            case Event.TableFailed failed ->
                when(cursor != null || state == TableState.CONFIRMING, () -> {
                    fail(failed.cause(), run);
                    state = state == TableState.CONFIRMING ? TableState.DONE : state;
                });
            case Event.TableNoted noted ->
                when(true, () -> totals.note(TableTotals.shorten(noted.note(), run.crowded())));
            case Event.TableSized sized ->
                when(true, () -> {
                    totals.guardSourceRows = sized.rows().source();
                    totals.guardTargetRows =
                            Math.max(totals.guardTargetRows, sized.rows().target());
                });
            case Event.UpdatesJudged judged -> when(repair != null, () -> repair().judge(judged, run.crowded()));
            case Event.TableConfirmed confirmed ->
                when(state == TableState.CONFIRMING, () -> {
                    totals.stoppedBy = TableTotals.shorten(Strings.nullToEmpty(confirmed.doubt()), run.crowded());
                    state = TableState.DONE;
                });
            case Event.ChunkReissued lost ->
                when(chunk(lost.id()).state == ChunkState.LOST, () -> {
                    chunk(lost.id()).state = ChunkState.ISSUED;
                    chunk(lost.id()).attempt++;
                });
            case Event.ChunkCompared compared ->
                when(
                        chunk(compared.id()).state == ChunkState.ISSUED || chunk(compared.id()).account == null,
                        () -> count(compared, run));
            case Event.ChunkDelivered delivered ->
                when(
                        chunk(delivered.id()).state == ChunkState.COUNTED,
                        () -> settle(delivered.id().chunk(), Outcome.UNFINISHED));
            case Event.ChunkFailed failed ->
                when(true, () -> {
                    fail(failed.cause(), run);
                    settle(failed.id().chunk(), Outcome.UNFINISHED);
                });
            case Event.Writing writing ->
                when(true, () -> account(writing.fixes()).progress(writing.task(), writing.writes()));
            case Event.FixesHeld held ->
                when(held.fixes().stage() == Fixes.Stage.SENT, () -> {
                    repair().hold(held.fixes().firstChunk(), chunk(held.fixes()));
                    settle(held.fixes().firstChunk(), Outcome.UNFINISHED);
                });
            case Event.FixesTried tried -> when(true, () -> book(tried, run));
            case Event.FixesFailed failed ->
                when(true, () -> {
                    fail(failed.cause(), run);
                    if (failed.fixes().stage() == Fixes.Stage.SENT) {
                        settle(failed.fixes().firstChunk(), Outcome.FAILED);
                    } else {
                        repair().parked.remove(failed.fixes());
                    }
                });
        };
    }

    /** Moves to the state that the open work calls for. */
    void advance(Context run) {
        if (state == TableState.CONFIRMING || state == TableState.DONE) {
            return;
        }
        if (cursor == null && chunks.isEmpty() && repair != null && !repair.parked.areQueued()) {
            endRound(repair, run);
        }
        if (cursor != null) {
            state = TableState.PLANNING;
        } else if (chunks.values().stream().anyMatch(chunk -> chunk.state != ChunkState.REPAIRING)) {
            state = TableState.COMPARING;
        } else if (!chunks.isEmpty() || (repair != null && repair.parked.areQueued())) {
            state = TableState.REPAIRING;
        } else {
            // One chunk without a repair was read in one go, so there was no time in which to empty the table.
            boolean tookTime = totals.chunks > 1 || totals.found.total() > 0;
            state = tookTime && !isIncremental() && totals.status(false).isClean()
                    ? TableState.CONFIRMING
                    : TableState.DONE;
        }
    }

    /** Gives up the rest of the comparison. Chunks whose differences are counted go on. */
    void stop(String cause, Context run) {
        if (totals.stoppedBy.isEmpty()) {
            totals.stoppedBy = TableTotals.shorten(cause, run.crowded());
        }
        totals.partial |= hasUncomparedRows();
        cursor = null;
        chunks.values().removeIf(chunk -> chunk.account == null);
    }

    /** Gives up all of the table's work. */
    void abandon(String cause, Context run) {
        stop(cause, run);
        List.copyOf(chunks.keySet()).forEach(number -> settle(number, Outcome.UNFINISHED));
        if (repair != null) {
            repair.closeParked(Outcome.UNFINISHED, totals);
        }
        state = TableState.DONE;
    }

    boolean hasHeldFixesDue() {
        return state == TableState.REPAIRING
                && chunks.isEmpty()
                && !repair().parked.held.isEmpty();
    }

    boolean hasUncomparedRows() {
        return cursor != null || chunks.values().stream().anyMatch(chunk -> chunk.account == null);
    }

    public boolean isOpen(ChunkId id) {
        ChunkRun chunk = chunks.get(id.chunk());
        return chunk != null && chunk.attempt == id.attempt();
    }

    /** Whether the table waits to hear of exactly these fixes. Those of a chunk that was taken for lost still count. */
    public boolean expects(Fixes fixes) {
        if (repair == null) {
            return false;
        }
        if (fixes.stage() != Fixes.Stage.SENT) {
            return repair.parked.holds(fixes);
        }
        ChunkRun chunk = chunks.get(fixes.firstChunk());
        return chunk != null
                && chunk.account != null
                && (chunk.state == ChunkState.REPAIRING || chunk.state == ChunkState.LOST)
                && fixes.attempts().equals(Map.of(fixes.firstChunk(), chunk.attempt));
    }

    public TablePair pair() {
        return requireNonNull(pair);
    }

    public TableState state() {
        return state;
    }

    public boolean isVerifying() {
        return verifying;
    }

    public Optional<TableFacts> facts() {
        return Optional.ofNullable(facts);
    }

    public Optional<Cursor> cursor() {
        return Optional.ofNullable(cursor);
    }

    public int nextChunk() {
        return nextChunk;
    }

    public Optional<Witness> witness() {
        return Optional.ofNullable(witness);
    }

    public Optional<ChunkState> stateOf(int chunk) {
        return Optional.ofNullable(chunks.get(chunk)).map(open -> open.state);
    }

    /** Whether the guard has yet to judge some of the changed rows. */
    public boolean hasUnjudgedChanges() {
        return repair != null && repair.refusal.isEmpty() && totals.found.changed() > repair.passedChanges;
    }

    /** Why the guard lets nothing be written. */
    public Optional<String> refusal() {
        return Optional.ofNullable(repair).map(known -> Strings.emptyToNull(known.refusal));
    }

    /** The totals so far. */
    public TableSummary summary() {
        return totals.summary(pair(), facts, repair != null);
    }

    long identity() {
        return facts == null ? 0 : facts.identity();
    }

    private boolean isIncremental() {
        return facts != null && facts.window() != null;
    }

    private void open(Event.ChunkOpened opened) {
        ChunkRun chunk = new ChunkRun();
        chunk.range = opened.range();
        chunk.partition = opened.partition();
        chunks.put(nextChunk++, chunk);
        totals.chunks++;
        cursor = opened.last()
                ? null
                : new Cursor(requireNonNull(cursor).next() + 1, opened.range().upTo());
    }

    private void count(Event.ChunkCompared compared, Context run) {
        ChunkRun chunk = chunk(compared.id());
        ChunkResult result = compared.result();
        boolean differs = result.found().total() > 0;
        if (differs && run.mode() == Mode.REPAIR && !verifying && repair == null) {
            repair = new TableRepair();
        }
        if (chunk.account == null) {
            countFirst(chunk, result);
        } else if (repair != null) {
            repair.recount(chunk, result, totals);
        }
        if (!differs || verifying) {
            settle(compared.id().chunk(), Outcome.UNFINISHED);
        } else if (repair != null && compared.fixesConnected()) {
            chunk.state = ChunkState.REPAIRING;
        } else {
            chunk.state = ChunkState.COUNTED;
            if (compared.fixesConnected() != (run.mode() == Mode.REPAIR)) {
                totals.note(
                        compared.fixesConnected()
                                ? "The fixes relationship was connected after the run began, so this run repairs nothing"
                                : "The fixes relationship was disconnected during the run, so some rows were not repaired");
            }
        }
    }

    private void countFirst(ChunkRun chunk, ChunkResult result) {
        chunk.account = new FixAccount();
        chunk.account.owe(result.found());
        chunk.unstable = result.unstable();
        totals.count(result);
        long rows = Math.max(result.rows().source(), result.rows().target());
        if (witness == null && !isIncremental() && !result.capped() && rows > 0) {
            witness = new Witness(chunk.range, chunk.partition, rows, result.found());
        }
    }

    private void book(Event.FixesTried tried, Context run) {
        if (tried.error() != null && totals.repairError.isEmpty()) {
            totals.repairError = TableTotals.shorten(tried.error(), run.crowded());
        }
        if (tried.fixes().stage() == Fixes.Stage.SENT) {
            repair().book(tried.fixes().firstChunk(), chunk(tried.fixes()), tried, totals);
            settle(tried.fixes().firstChunk(), Outcome.UNFINISHED);
        } else {
            repair().book(tried, totals);
        }
    }

    private void settle(int number, Outcome ofOwed) {
        ChunkRun chunk = chunks.remove(number);
        if (chunk != null && repair != null) {
            repair.close(number, chunk, ofOwed, totals);
        }
    }

    private void fail(String cause, Context run) {
        totals.failed = true;
        stop(cause, run);
    }

    /** No chunk is open and no fix is queued. */
    private void endRound(TableRepair ending, Context run) {
        if (ending.parked.needSweep() && totals.stoppedBy.isEmpty()) {
            if (ending.sweeps < TableRepair.MOST_SWEEPS) {
                chunks.put(nextChunk++, ending.sweep(totals));
                return;
            }
            fail(
                    "The waiting fixes were lost again and again; connect waiting of ApplyRowFixes back to that processor",
                    run);
        }
        ending.closeParked(Outcome.UNFINISHED, totals);
        if (totals.earlierRounds + 1 < run.maxRounds() && totals.isWorthAnotherRound()) {
            totals.beginRound();
            ending.unresolved = null;
            ending.sweeps = 0;
            witness = null;
            cursor = new Cursor(0, null);
        }
    }

    private FixAccount account(Fixes fixes) {
        return fixes.stage() == Fixes.Stage.SENT ? chunk(fixes).account() : repair().parked.account;
    }

    private ChunkRun chunk(ChunkId id) {
        return requireNonNull(chunks.get(id.chunk()));
    }

    private ChunkRun chunk(Fixes fixes) {
        return requireNonNull(chunks.get(fixes.firstChunk()));
    }

    private TableRepair repair() {
        return requireNonNull(repair);
    }

    private static boolean when(boolean current, Runnable change) {
        if (current) {
            change.run();
        }
        return current;
    }
}
