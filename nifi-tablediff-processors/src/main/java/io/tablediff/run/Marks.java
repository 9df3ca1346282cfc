package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.tablediff.compare.TableProbes;
import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.io.Json;
import io.tablediff.model.Limits;
import io.tablediff.model.Mark;
import io.tablediff.model.Side;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import io.tablediff.settings.Comparison;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The marks of incremental comparisons, which outlive a run. The tables that one run left equal share one entry, and a
 * table whose mark is dropped is compared in full.
 */
final class Marks {
    private static final String GROUPS = "marks.";
    private static final RunState.Key<ChangeBaseline> SURVEY = new RunState.Key<>("survey", ChangeBaseline.class);
    private static final int MOST_GROUPS = 100;
    private static final int MOST_TABLES = 2 * Limits.TABLES_PER_RUN;

    /**
     * Tables that have one mark.
     *
     * @param order higher for a newer mark
     * @param runs how many runs of this comparison had ended when the last one did
     * @param schemas a fingerprint of each table's columns, by one of its names
     */
    record Group(Mark mark, long order, long runs, Map<String, String> schemas) {}

    private Marks() {}

    /** Empty for a comparison by checksums. */
    static Optional<ChangeBaseline> survey(
            Checkpoint checkpoint, Sessions sessions, Comparison comparison, Databases databases) {
        if (!comparison.changes().keepsMarks()) {
            return Optional.empty();
        }
        Map<String, Mark> earlier = new LinkedHashMap<>();
        checkpoint
                .read(state -> groups(state, scope(comparison, databases.fingerprint())))
                .forEach((name, group) -> earlier.put(name, group.mark()));
        return Optional.of(ChangeBaseline.take(
                sessions.on(Side.SOURCE), databases.both().source().defaultSchema(), comparison.changes(), earlier));
    }

    static void beginRun(RunState state, ChangeBaseline survey) {
        state.put(SURVEY, survey);

        int every = state.get(RunState.COMPARISON).changes().fullRunEvery();
        state.get(RunState.RUN).fullRun = every > 0 && runsSoFar(state) % every == 0;
    }

    /** Whether only the table's changed rows are to be compared. */
    static boolean narrows(Checkpoint checkpoint, Sessions sessions, String run, int table, TablePlan plan) {
        boolean marked = checkpoint.read(state -> since(state, plan).isPresent());
        if (!marked || !new TableProbes(sessions, plan).targetWasEmptied()) {
            return marked;
        }
        return checkpoint.update(state -> {
            if (state.isRun(run) && state.get(RunState.table(table)).layout == null) {
                since(state, plan)
                        .ifPresent(name -> state.get(key(name))
                                .schemas()
                                .remove(name(plan.settings().table())));
            }
            return since(state, plan).isPresent();
        });
    }

    static void beginTable(RunState state, TableProgress table, TablePlan plan) {
        state.find(SURVEY).ifPresent(survey -> {
            table.since = since(state, plan).orElse("");
            survey.obstacle(plan, usableMark(state, plan).orElse(""))
                    .ifPresent(obstacle -> table.note("Compared in full, as " + obstacle));
            if (table.incremental() && survey.guessesZone(plan)) {
                note(
                        state,
                        "Local timestamps are read from up to a day before the mark, as their zone is not known; set Local Time Zone");
            }
        });
    }

    static @Nullable ChangeWindow window(RunState state, TableProgress table) {
        return table.incremental()
                ? new ChangeWindow(
                        requireNonNull(state.get(SURVEY).usable().get(table.since)),
                        state.get(SURVEY).history())
                : null;
    }

    /**
     * Moves on the marks of the tables that are equal now. The others keep theirs after an incremental comparison. After
     * a full one they lose it, since what was left may lie before it.
     */
    static void endRun(RunState state) {
        ChangeBaseline survey = state.find(SURVEY).orElse(null);
        if (survey == null) {
            return;
        }
        survey.notes().forEach(note -> note(state, note));
        Map<String, String> moved = new TreeMap<>();
        Set<String> kept = new HashSet<>();
        RunHeader run = state.get(RunState.RUN);
        for (int number = 0; number < run.tables; number++) {
            TableProgress table = state.get(RunState.table(number));
            Status status = TableSummary.of(table).status();
            if (status == Status.EQUAL || status == Status.REPAIRED) {
                moved.put(name(table.pair()), shorten(table.schema));
            } else if (table.incremental() || (table.schema.isEmpty() && !run.fullRun)) {
                kept.add(name(table.pair()));
            }
            if (status == Status.DIFFERENT) {
                note(state, "Tables that still differ get no new mark, so the next run looks at the same rows again");
            }
            if (table.incremental() && survey.history() == null) {
                note(
                        state,
                        "Timestamp Columns do not show hard deletes, nor changes made to the target; only a full run finds those");
            }
        }
        Group newest = new Group(
                survey.next(),
                groups(state, GROUPS).values().stream()
                                .mapToLong(Group::order)
                                .max()
                                .orElse(0)
                        + 1,
                runsSoFar(state) + 1,
                moved);
        groups(state, scope(state)).forEach((name, group) -> {
            group.schemas().keySet().retainAll(kept);
            if (group.schemas().isEmpty() || !survey.usable().containsKey(name)) {
                state.remove(name);
            }
        });
        state.put(key(scope(state) + newest.order()), newest);
        state.remove(SURVEY.name());
        dropOldest(state);
    }

    private static void dropOldest(RunState state) {
        int groups = 0;
        int tables = 0;
        for (Map.Entry<String, Group> group : groups(state, GROUPS).entrySet()) {
            tables += group.getValue().schemas().size();
            if (++groups > MOST_GROUPS || tables > MOST_TABLES) {
                state.remove(group.getKey());
            }
        }
    }

    private static Optional<String> since(RunState state, TablePlan plan) {
        return usableMark(state, plan)
                .filter(name -> state.get(SURVEY).obstacle(plan, name).isEmpty());
    }

    private static Optional<String> usableMark(RunState state, TablePlan plan) {
        String table = name(plan.settings().table());
        return state.find(SURVEY).filter(survey -> !state.get(RunState.RUN).fullRun).stream()
                .flatMap(survey -> survey.usable().keySet().stream())
                .filter(name -> state.find(key(name))
                        .filter(group -> shorten(plan.layout().schema())
                                .equals(group.schemas().get(table)))
                        .isPresent())
                .findFirst();
    }

    private static long runsSoFar(RunState state) {
        return groups(state, scope(state)).values().stream()
                .mapToLong(Group::runs)
                .max()
                .orElse(0);
    }

    /** The newest first. */
    private static Map<String, Group> groups(RunState state, String prefix) {
        Map<String, Group> groups = new LinkedHashMap<>();
        state.names(prefix).stream()
                .sorted(Comparator.comparing(name -> -state.get(key(name)).order()))
                .forEach(name -> groups.put(name, state.get(key(name))));
        return groups;
    }

    private static void note(RunState state, String note) {
        List<String> notes = state.get(RunState.RUN).notes;
        if (!notes.contains(note)) {
            notes.add(note);
        }
    }

    private static String scope(RunState state) {
        return scope(state.get(RunState.COMPARISON), state.get(RunState.RUN).databases);
    }

    private static String scope(Comparison comparison, String databases) {
        return GROUPS + Json.fingerprint(List.of(comparison.fingerprint(), databases)) + ".";
    }

    private static String name(TablePair table) {
        return shorten(Json.fingerprint(table.names()));
    }

    /** So that 2,000 tables fit the 65,535 bytes of one state value. */
    private static String shorten(String fingerprint) {
        return Ascii.truncate(fingerprint, 12, "");
    }

    private static RunState.Key<Group> key(String name) {
        return new RunState.Key<>(name, Group.class);
    }
}
