package io.tablediff.run;

import com.google.common.collect.Maps;
import io.tablediff.plan.TablePair;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One run. It changes only by {@link #apply}, and holds only the tables that are open: a table is admitted shortly before
 * it is planned, and leaves with its result. docs/architecture.md has the diagram of the states.
 */
public final class Run {
    private final RunSpec spec;
    private final RunHeader header;
    private final NavigableMap<Integer, TableRun> tables;
    private final List<FinishedTable> finished = new ArrayList<>();
    private @Nullable RunEnding ending;

    /** A run as it was stored. */
    public Run(RunSpec spec, RunHeader header, NavigableMap<Integer, TableRun> tables) {
        this.spec = spec;
        this.header = header;
        this.tables = tables;
    }

    public static Run begin(RunSpec spec, Event.Resumed trigger, long now) {
        Run run = new Run(spec, new RunHeader(), new TreeMap<>());
        run.header.trigger(trigger, spec.generator(), now);
        run.header.clock.gotAhead(now);
        return run;
    }

    /** False if the event is out of date, and then nothing has changed. */
    public boolean apply(Event event, long now) {
        if (header.state == RunState.ENDED) {
            return false;
        }
        boolean accepted = event instanceof Event.OfTable ofTable ? applyToTable(ofTable, now) : applyToRun(event, now);
        if (accepted) {
            advance();
        }
        return accepted;
    }

    public RunSpec spec() {
        return spec;
    }

    public RunHeader header() {
        return header;
    }

    /** The open tables by their number. */
    public NavigableMap<Integer, TableRun> tables() {
        return Collections.unmodifiableNavigableMap(tables);
    }

    /** What the run has for the workers to do. */
    public Agenda agenda() {
        return new Agenda(spec, header, tables());
    }

    /** Hands over the tables that have ended since the last call. */
    public List<FinishedTable> takeFinished() {
        List<FinishedTable> taken = List.copyOf(finished);
        finished.clear();
        return taken;
    }

    public Optional<RunEnding> ending() {
        return Optional.ofNullable(ending);
    }

    /** The differences of all tables so far. */
    public long differences() {
        return header.totals.differences
                + tables.values().stream()
                        .filter(table -> !table.verifying)
                        .mapToLong(table -> table.totals.found.total())
                        .sum();
    }

    /** The sum of the identities that the {@link Agenda#identifiedTables} had when they were planned. */
    public long identities() {
        return header.totals.identities;
    }

    public static long sum(Map<Integer, Long> identities) {
        return identities.values().stream().mapToLong(Long::longValue).sum();
    }

    private boolean applyToRun(Event event, long now) {
        switch (event) {
            case Event.Tick tick -> tick(tick, now);
            case Event.Worked worked -> {
                header.beat++;
                header.clock.worked(now);
            }
            case Event.Waited waited -> {
                header.waits++;
                header.clock.idled(now);
            }
            case Event.WorkLost lost -> {
                header.beat++;
                header.clock.idled(now);
                Recovery.recover(header, agenda(), lost);
            }
            case Event.Resumed trigger -> {
                header.trigger(trigger, spec.generator(), now);
                header.resumed = true;
                header.resumedChunks = header.settledChunks;
                header.beat++;
                header.clock.idled(now);
            }
            case Event.GeneratorLeft left -> header.generating = false;
            case Event.Wired wired -> decideMode(wired.repairs());
            case Event.SettingsTold told -> header.settings.put(told.component(), told.settings());
            case Event.Reconfigured changed ->
                header.permission = header.mode == Mode.COMPARE ? header.permission : Permission.SUSPENDED;
            case Event.Restarted restarted -> {
                if (header.mode == Mode.REPAIR
                        && restarted.stoppedAt() > header.triggeredAt
                        && header.permission != Permission.SUSPENDED) {
                    header.permission = agenda().expectsFlowFiles() ? Permission.QUEUED_WORK : Permission.NO_RECOVERY;
                }
            }
            case Event.WritesSeen seen -> {
                header.live = true;
                header.lagMillis = Math.max(header.lagMillis, seen.lagMillis());
            }
            case Event.RunNoted noted -> header.note(noted.note());
            case Event.Abandoned abandoned -> {
                header.totals.status = header.totals.status.orWorse(abandoned.status());
                abandon(abandoned.cause(), now);
            }
            case Event.TablesAdmitted admitted -> {
                return admit(admitted);
            }
            case Event.RunConfirmed confirmed -> {
                return confirm(confirmed.identities(), now);
            }
            case Event.OfTable ofTable -> throw new IllegalArgumentException();
        }
        return true;
    }

    private boolean applyToTable(Event.OfTable event, long now) {
        TableRun table = tables.get(event.table());
        if (table == null || (event instanceof Event.Writing writing && isForbidden(writing))) {
            return false;
        }
        if (event instanceof Event.ChunkCompared compared
                && compared.result().found().total() > 0
                && table.isOpen(compared.id())) {
            decideMode(compared.fixesConnected());
        }
        int openBefore = table.chunks.size();
        if (!table.apply(event, context())) {
            return false;
        }
        header.beat++;
        boolean settled = table.chunks.size() < openBefore;
        header.settledChunks += settled ? 1 : 0;
        switch (event) {
            case Event.TablePlanned planned ->
                header.totals.identities +=
                        table.verifying ? 0 : planned.facts().identity();
            case Event.ChunkCompared compared -> {
                header.firstComparedAt = header.firstComparedAt == 0 ? now : header.firstComparedAt;
                limitDifferences(table, compared.result());
            }
            case Event.Writing writing -> {
                header.hasWritten = true;
                header.firedTriggers |= writing.firesTriggers();
            }
            default -> {}
        }
        // A chunk that is issued and compared over and over, but never settles, must not put the stall timeout off.
        if (settled || event instanceof Event.FixesTried || event instanceof Event.TablePlanned) {
            header.clock.gotAhead(now);
        } else {
            header.clock.worked(now);
        }
        if (header.permission == Permission.QUEUED_WORK
                && (event instanceof Event.OfChunk || event instanceof Event.OfFixes)) {
            header.permission = Permission.NO_RECOVERY;
        }
        return true;
    }

    /** A task that only reports what it has committed is always heard. */
    private boolean isForbidden(Event.Writing writing) {
        return header.permission == Permission.SUSPENDED
                && writing.writes().inDoubt().total() > 0;
    }

    private void decideMode(boolean repairs) {
        if (header.mode == Mode.UNDECIDED) {
            header.mode = repairs ? Mode.REPAIR : Mode.COMPARE;
        }
    }

    private boolean admit(Event.TablesAdmitted admitted) {
        if (admitted.first() != header.admitted
                || header.admitted + admitted.tables().size() > agenda().tablesToAdmit()) {
            return false;
        }
        for (TablePair pair : admitted.tables()) {
            tables.put(header.admitted++, TableRun.of(pair, header.state == RunState.VERIFYING));
        }
        if (header.capped) {
            tables.values().stream().filter(TableRun::hasUncomparedRows).forEach(this::cap);
        }
        return true;
    }

    private void limitDifferences(TableRun compared, ChunkResult result) {
        long limit = spec.comparison().maxDifferences();
        if (result.capped() || (limit > 0 && differences() > limit)) {
            header.capped = true;
            tables.values().stream()
                    .filter(table -> table.hasUncomparedRows() || (result.capped() && table == compared))
                    .forEach(this::cap);
        }
    }

    private void cap(TableRun table) {
        table.stop("The run stopped at Max Differences (" + spec.comparison().maxDifferences() + ")", context());
    }

    private void tick(Event.Tick tick, long now) {
        header.crowded = tick.crowded();
        long idle = header.clock.idleAt(now);
        if (idle > 0 && idle >= tick.stallTimeout().toMillis()) {
            abandon(
                    "Nothing worked on the run for the Stall Timeout of "
                            + tick.stallTimeout().toSeconds()
                            + (header.permission == Permission.SUSPENDED
                                    ? " s, as it waited for a new trigger"
                                    : " s; was NiFi down, a processor stopped or a queue full?"),
                    now);
        }
    }

    private void abandon(String cause, long now) {
        tables.values().forEach(table -> table.abandon(cause, context()));
        release();
        header.note(cause);
        header.totals.status = header.totals.status.orWorse(Status.INCOMPLETE);
        if (header.admitted < spec.tables()) {
            header.note("Of the " + spec.tables() + " tables, " + (spec.tables() - header.admitted)
                    + " were not begun, and are not listed");
            header.totals.cover(Coverage.NONE);
        }
        end(null, true, now);
    }

    private boolean confirm(Map<Integer, Long> identities, long now) {
        if (header.state != RunState.CONFIRMING) {
            return false;
        }
        if (sum(identities) == identities()) {
            end(null, false, now);
        } else {
            header.totals.status = header.totals.status.orWorse(Status.INCOMPLETE);
            end(Map.copyOf(Maps.transformValues(identities, Long::intValue)), false, now);
        }
        return true;
    }

    /** Lets finished tables go, and moves to the state that is then due. */
    void advance() {
        if (header.state == RunState.ENDED) {
            return;
        }
        TableRun.Context context = context();
        tables.values().forEach(table -> table.advance(context));
        release();
        if (tables.isEmpty() && header.admitted == agenda().tablesToAdmit()) {
            boolean verify = header.state == RunState.COMPARING && header.firedTriggers;
            header.state = verify ? RunState.VERIFYING : RunState.CONFIRMING;
        }
    }

    private void release() {
        for (Iterator<Map.Entry<Integer, TableRun>> open = tables.entrySet().iterator(); open.hasNext(); ) {
            Map.Entry<Integer, TableRun> entry = open.next();
            int number = entry.getKey();
            TableRun table = entry.getValue();
            if (table.state == TableState.DONE) {
                open.remove();
                TableSummary summary = table.summary();
                header.totals.add(table, summary);
                if (table.identity() == 0 && !table.verifying) {
                    header.totals.unidentified.add(number);
                }
                finished.add(new FinishedTable(
                        table.pair(),
                        table.facts,
                        table.verifying,
                        new TableResult(number, (int) table.identity(), summary)));
            }
        }
    }

    private void end(@Nullable Map<Integer, Integer> identities, boolean abandoned, long now) {

        header.state = RunState.ENDED;
        ending = new RunEnding(
                header.summary(spec, now),
                spec.tables(),
                header.totals.tables,
                header.totals.recorded,
                identities,
                abandoned);
    }

    private TableRun.Context context() {
        return new TableRun.Context(header.mode, spec.comparison().maxRepairRounds(), header.crowded);
    }
}
