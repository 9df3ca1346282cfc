package io.tablediff.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.tablediff.engine.FixRoute;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.plan.Layout;
import io.tablediff.plan.TablePair;
import io.tablediff.settings.ChangeDetection;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.Equality;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.settings.TriggerPolicy;
import io.tablediff.sql.KeyRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One random life of a run. Its workers follow the protocol of the real ones step by step, and between any two steps a
 * worker can crash, a FlowFile or message can be lost or repeated, and the watchdog can take live work for lost.
 */
final class History {
    private static final String RUN = "run";
    private static final int MOST_STEPS = 20_000;
    private static final Layout LAYOUT = new Layout("schema", List.of("id"), List.of("id"), null, Side.SOURCE, 0, null);

    private final SplittableRandom random;
    private final Multiset<String> seen;
    private final List<List<ModelRow>> tables = new ArrayList<>();
    private final List<TablePair> pairs = new ArrayList<>();
    private final int[] chunks;
    private final SyncPolicy policy;
    private final ModelState state;
    private final int limit;
    private final int nodes;
    private final boolean drifts;
    private final boolean rewired;
    private final boolean fires;

    private final List<Chunk> queuedChunks = new ArrayList<>();
    private final List<FixFile> queuedFixes = new ArrayList<>();

    /** Events whose FlowFiles are committed. They arrive in any order. */
    private final List<Event> messages = new ArrayList<>();

    /** The next step of each task that is under way, and what its crash puts back into the queues. */
    private final List<Step> tasks = new ArrayList<>();

    private boolean fixesConnected;
    private int faults;
    private int taskNumber;
    private int swapped = -1;
    private boolean disturbed;

    private record FixFile(Fixes fixes, List<ModelRow.Seen> rows, int node) {}

    private record Step(Runnable next, Runnable rollback) {}

    History(long seed, Multiset<String> seen) {
        this.random = new SplittableRandom(seed);
        this.seen = seen;
        chunks = random.ints(random.nextInt(1, 5), 1, 4).toArray();
        policy = new SyncPolicy(true, true, !chance(4), false, 100, chance(2) ? 25 : 100, true, TriggerPolicy.REFUSE);
        nodes = random.nextInt(1, 3);
        drifts = chance(3);
        rewired = chance(8);
        fires = chance(10);
        limit = chance(10) ? random.nextInt(1, 4) : 0;
        fixesConnected = !chance(4);
        faults = random.nextInt(12);
        int wrongOneIn = random.nextInt(1, 8);
        boolean troubled = chance(3);
        for (int chunkCount : chunks) {
            List<ModelRow> rows = new ArrayList<>();
            for (int row = 0; row < 3 * chunkCount; row++) {
                ModelRow.Trouble trouble =
                        chance(4) ? ModelRow.Trouble.values()[random.nextInt(troubled ? 4 : 2)] : ModelRow.Trouble.NONE;
                rows.add(new ModelRow(row / 3, chance(wrongOneIn) ? anyKind() : null, trouble));
            }
            TableName name = new TableName("", "t" + tables.size());
            pairs.add(new TablePair(name.name(), new Both<>(name, name)));
            tables.add(rows);
        }
        Comparison comparison = new Comparison(
                "*",
                "",
                "",
                "",
                "",
                "",
                "",
                Equality.STRICT,
                3,
                limit,
                0,
                new ChangeDetection(ChangeDetection.Method.CHECKSUMS, "", "", "", "", 0, 0),
                chance(4) ? 3 : 1);
        RunSpec spec = new RunSpec(
                RUN, 0, comparison, "", null, "", chunks.length, "", null, List.of(), null, false, new Both<>("", ""));
        boolean stored = chance(200);
        seen.add("stored", stored ? 1 : 0);
        state = new ModelState(random, spec, stored);
    }

    void run() {
        if (chance(2)) {
            state.tell(new Event.Wired(fixesConnected));
        }
        for (int steps = 0; state.run() != null; steps++) {
            assertThat(steps).as("steps without an end").isLessThan(MOST_STEPS);
            state.now += 10;
            if (faults > 0 && chance(6)) {
                faults--;
                fault();
            } else if (!step()) {
                // Nothing is left to do, which is when the watchdog steps in, or the operator triggers again.
                state.tell(
                        state.run().header().permission() == Permission.FULL
                                ? new Event.WorkLost(true, true)
                                : new Event.Resumed("node", "", Map.of()));
            }
        }
        new HistoryCheck(
                        tables,
                        policy,
                        fixesConnected,
                        fires,
                        !drifts && !rewired && !disturbed && limit == 0,
                        swapped,
                        seen)
                .check(state);
    }

    /** One of the things that can be done now, if there is any. */
    private boolean step() {
        int start = random.nextInt(8);
        for (int i = 0; i < 8; i++) {
            boolean done = switch ((start + i) % 8) {
                case 0 -> plan();
                case 1 -> reissue() || confirm();
                case 2 -> takeChunk();
                case 3 -> takeFixes();
                case 4, 5 -> any(tasks, task -> task.next().run());
                default -> any(messages, state::tell);
            };
            if (done) {
                return true;
            }
        }
        return false;
    }

    private void fault() {
        switch (random.nextInt(14)) {
            case 0 -> any(messages, lost -> {});
            case 1 -> any(messages, repeated -> Collections.addAll(messages, repeated, repeated));
            case 2 -> any(queuedChunks, lost -> {});
            case 3 -> any(queuedFixes, lost -> {});
            case 4 -> any(queuedChunks, replayed -> Collections.addAll(queuedChunks, replayed, replayed));
            case 5 -> any(queuedFixes, replayed -> Collections.addAll(queuedFixes, replayed, replayed));
            case 6, 7 -> any(tasks, task -> task.rollback().run());
            case 8 -> {
                tasks.forEach(task -> task.rollback().run());
                tasks.clear();
                messages.clear();
                state.restart();
                state.now += chance(20) ? ModelState.STALL_TIMEOUT.toMillis() : 20_000;
                state.tell(new Event.Resumed("node", "", Map.of()));
            }
            case 9, 10 -> state.tell(new Event.WorkLost(true, chance(2)));
            case 11 -> state.crowd(chance(2));
            case 12 -> state.tell(chance(2) ? new Event.Restarted(state.now) : new Event.Reconfigured());
            default -> swapOrFail();
        }
        fixesConnected ^= rewired && chance(2);
        for (int changes = drifts ? 3 : 0; changes > 0; changes--) {
            List<ModelRow> rows = tables.get(random.nextInt(tables.size()));
            rows.get(random.nextInt(rows.size())).change(chance(4) ? null : anyKind());
        }
    }

    private void swapOrFail() {
        Run run = state.run();
        int table = random.nextInt(chunks.length);
        if (!chance(4) || run == null) {
            return;
        }
        if (chance(2) && run.agenda().identifiedTables().contains(table)) {
            swapped = table;
        } else {
            disturbed |= any(queuedChunks, chunk -> messages.add(new Event.ChunkFailed(chunk.id(), "refused")))
                    || any(queuedFixes, file -> messages.add(new Event.FixesFailed(file.fixes(), "refused")));
        }
    }

    private boolean plan() {
        Run run = state.run();
        Agenda agenda = run.agenda();
        if (!agenda.canPlan(1)) {
            return false;
        }
        List<Integer> planning = agenda.inState(TableState.PLANNING);
        if (agenda.wantsTables() && (planning.isEmpty() || chance(2))) {
            int first = run.header().admitted();
            tellNow(new Event.TablesAdmitted(first, List.of(pairs.get(first % pairs.size()))));
            return true;
        }
        int number = planning.get(random.nextInt(planning.size()));
        TableRun table = run.tables().get(number);
        int next = table.cursor().orElseThrow().next();
        int chunk = table.nextChunk();
        boolean last = next == chunks[number % chunks.length] - 1;
        KeyRange range =
                new KeyRange(table.cursor().orElseThrow().after(), last ? null : Row.of(Integer.toString(next)));
        tellNow(new Event.TablePlanned(
                number, new TableFacts(LAYOUT, 2L * number + 1, false, null, null, 0), List.of(), null));
        if (tellNow(new Event.ChunkOpened(number, chunk, range, null, last))) {
            queuedChunks.add(state.run().agenda().chunk(number, chunk, null));
        }
        return true;
    }

    private boolean reissue() {
        return any(new ArrayList<>(state.run().agenda().lostChunks()), lost -> {
            if (tellNow(new Event.ChunkReissued(lost))) {
                queuedChunks.add(state.run().agenda().chunk(lost.table(), lost.chunk(), null));
                seen.add(queuedChunks.getLast().sweep() ? "sweep" : "reissue");
            }
        });
    }

    private boolean confirm() {
        Run run = state.run();
        if (run.header().state() == RunState.CONFIRMING) {
            state.tell(new Event.RunConfirmed(
                    Maps.toMap(run.agenda().identifiedTables(), number -> number == swapped ? -7 : 2L * number + 1)));
            return true;
        }
        return any(
                new ArrayList<>(run.agenda().inState(TableState.CONFIRMING)),
                number -> tellNow(new Event.TableConfirmed(number, null)));
    }

    private boolean takeChunk() {
        return any(queuedChunks, chunk -> {
            int after = chunk.range().after() == null
                    ? -1
                    : Integer.parseInt(chunk.range().after().get(0));
            int upTo = chunk.range().upTo() == null
                    ? Integer.MAX_VALUE
                    : Integer.parseInt(chunk.range().upTo().get(0));
            List<ModelRow> rows = tables.get(chunk.id().table() % chunks.length).stream()
                    .filter(row -> row.chunk > after && row.chunk <= upTo)
                    .toList();
            List<ModelRow.Seen> all = rows.stream()
                    .filter(row -> row.kind != null)
                    .map(row -> new ModelRow.Seen(row, row.kind, row.version))
                    .toList();
            boolean capped = limit > 0 && all.size() > limit && !chunk.sweep();
            List<ModelRow.Seen> found = capped ? all.subList(0, limit) : all;
            ChunkResult result = new ChunkResult(Both.of(side -> (long) rows.size()), ModelRow.count(found), capped, 0);
            Runnable rollback = () -> queuedChunks.add(chunk);
            tasks.add(new Step(() -> count(chunk.id(), result, found, rollback), rollback));
        });
    }

    private void count(ChunkId id, ChunkResult result, List<ModelRow.Seen> found, Runnable rollback) {
        Event compared = new Event.ChunkCompared(id, result, fixesConnected);
        if (found.isEmpty()) {
            messages.add(compared);
        } else if (tellNow(compared) && id.table() < chunks.length) {
            found.forEach(row -> row.row().owed = Math.max(row.row().owed, row.version()));
            boolean repairing =
                    state.run().tables().get(id.table()).stateOf(id.chunk()).orElseThrow() == ChunkState.REPAIRING;
            Runnable commit = repairing
                    ? () -> queuedFixes.add(new FixFile(Fixes.of(Fixes.Stage.SENT, id), found, random.nextInt(nodes)))
                    : () -> messages.add(new Event.ChunkDelivered(id));
            tasks.add(new Step(commit, rollback));
        }
    }

    private boolean takeFixes() {
        Function<Fixes, FixRoute> routes = FixRoute.in(state.run(), policy, true);
        List<FixFile> due = new ArrayList<>(queuedFixes.stream()
                .filter(file -> routes.apply(file.fixes()) != FixRoute.LATER)
                .toList());
        return any(due, file -> {
            queuedFixes.remove(file);
            switch (routes.apply(file.fixes())) {
                case HOLD -> {
                    seen.add("held");
                    queuedFixes.add(new FixFile(
                            new Fixes(
                                    file.fixes().table(),
                                    Fixes.Stage.HELD,
                                    file.fixes().attempts()),
                            file.rows(),
                            file.node()));
                    messages.add(new Event.FixesHeld(file.fixes()));
                }
                case APPLY -> new Repair(List.of(file), null).start();
                case GATHER -> {
                    Set<FixFile> held = new LinkedHashSet<>(List.of(file));
                    due.stream()
                            .filter(other ->
                                    other.node() == file.node() && routes.apply(other.fixes()) == FixRoute.GATHER)
                            .forEach(held::add);
                    queuedFixes.removeAll(held);
                    new Repair(List.copyOf(held), state.run().agenda().wave().orElseThrow()).start();
                }
                default -> {}
            }
        });
    }

    /** A task of ApplyRowFixes, with one transaction for each row. */
    private final class Repair {
        private final String name = "task" + taskNumber++;
        private final List<FixFile> inputs;
        private final Map<Integer, Fixes> claims = new TreeMap<>();
        private final Map<Integer, Tally> tallies = new TreeMap<>();
        private final Deque<Map.Entry<Integer, ModelRow.Seen>> left = new ArrayDeque<>();
        private final ListMultimap<Integer, ModelRow.Seen> waiting = ArrayListMultimap.create();
        private final ListMultimap<Integer, ModelRow.Seen> dropped = ArrayListMultimap.create();
        private final Agenda.Stuck stuck;
        private int sequence;

        Repair(List<FixFile> files, Agenda.Wave wave) {
            inputs = List.copyOf(files.stream()
                    .collect(Collectors.toMap(FixFile::fixes, file -> file, (one, other) -> one, LinkedHashMap::new))
                    .values());
            for (FixFile file : inputs) {
                claims.merge(file.fixes().table(), file.fixes(), (one, other) -> {
                    Map<Integer, Integer> both = new TreeMap<>(one.attempts());
                    both.putAll(other.attempts());
                    return new Fixes(one.table(), one.stage(), both);
                });
                tallies.put(file.fixes().table(), Tally.NONE);
                file.rows().forEach(row -> left.add(Map.entry(file.fixes().table(), row)));
            }
            stuck = wave == null ? null : wave.stuckAmong(claims.values());
        }

        void start() {
            tasks.add(new Step(left.isEmpty() ? this::finish : this::next, () -> queuedFixes.addAll(inputs)));
        }

        private void next() {
            int table = left.getFirst().getKey();
            ModelRow.Seen fix = left.removeFirst().getValue();
            ModelRow row = fix.row();
            boolean delete = fix.kind() == DiffKind.TARGET_ONLY;
            if (delete && !policy.deleteFromTarget()) {
                book(table, fix, Outcome.POLICY);
            } else if (stuck == null && delete) {
                waiting.put(table, fix);
            } else if (row.kind == null || row.version != fix.version()) {
                book(table, fix, row.kind == null ? Outcome.ALREADY_RIGHT : Outcome.CHANGED_SINCE);
            } else if (row.trouble == ModelRow.Trouble.FAILS) {
                book(table, fix, Outcome.FAILED);
            } else if (stuck == null && row.trouble != ModelRow.Trouble.NONE) {
                waiting.put(table, fix);
            } else if (row.trouble == ModelRow.Trouble.STUCK) {
                seen.add(stuck.name());
                switch (stuck) {
                    case WAITS -> waiting.put(table, fix);
                    case IS_DROPPED -> dropped.put(table, fix);
                    default -> book(table, fix, Outcome.FAILED);
                }
            } else if (!write(table, fix)) {
                queuedFixes.addAll(inputs);
                return;
            }
            start();
        }

        /** False if the run refuses, or if the task dies between its message and its commit. */
        private boolean write(int table, ModelRow.Seen fix) {
            WriteProgress progress = new WriteProgress(
                    ++sequence, tallies.get(table).of(Outcome.APPLIED), Counts.NONE.plusOne(fix.kind()));
            if (!tellNow(new Event.Writing(claims.get(table), name, progress, fires)) || (faults > 0 && chance(12))) {
                return false;
            }
            fix.row().change(null);
            fix.row().written = true;
            book(table, fix, Outcome.APPLIED);
            return true;
        }

        private void book(int table, ModelRow.Seen fix, Outcome outcome) {
            tallies.put(table, tallies.get(table).plus(outcome, Counts.NONE.plusOne(fix.kind())));
        }

        private void finish() {
            claims.forEach((table, fixes) -> {
                if (waiting.containsKey(table)) {
                    Fixes later =
                            new Fixes(table, Fixes.Stage.WAITING, Map.of(fixes.firstChunk(), fixes.nextAttempt()));
                    queuedFixes.add(new FixFile(
                            later, waiting.get(table), inputs.getFirst().node()));
                }
                messages.add(new Event.FixesTried(
                        fixes,
                        name,
                        tallies.get(table),
                        ModelRow.count(waiting.get(table)),
                        ModelRow.count(dropped.get(table)),
                        null));
            });
        }
    }

    /** A message that its sender waits for. A copy can still arrive later. */
    private boolean tellNow(Event event) {
        if (faults > 0 && chance(10) && !(event instanceof Event.TablesAdmitted)) {
            messages.add(event);
        }
        return state.tell(event) && state.run() != null;
    }

    /** Takes one of the list, if it has any. */
    private <T> boolean any(List<T> list, Consumer<T> action) {
        if (list.isEmpty()) {
            return false;
        }
        action.accept(list.remove(random.nextInt(list.size())));
        return true;
    }

    private DiffKind anyKind() {
        return DiffKind.values()[random.nextInt(3)];
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }
}
