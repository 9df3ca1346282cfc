package io.tablediff.checkpoint;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.io.Json;
import io.tablediff.model.Limits;
import io.tablediff.model.Mark;
import io.tablediff.plan.TablePair;
import io.tablediff.run.FinishedTable;
import io.tablediff.run.RunEnding;
import io.tablediff.run.RunSpec;
import io.tablediff.run.TableFacts;
import io.tablediff.settings.Comparison;
import io.tablediff.summary.Status;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The marks of incremental comparisons, which outlive a run. A mark is a point in the source's history at which a table
 * had no differences. Tables with the same mark share one group, and a table without a mark is compared in full.
 */
public final class Marks {
    static final String PREFIX = "marks.";

    private static final int MOST_GROUPS = 100;
    private static final int MOST_TABLES = Limits.TABLES_PER_RUN + 1_000;

    final Map<String, Group> groups = new TreeMap<>();

    /**
     * Tables that have one mark.
     *
     * @param order higher for a newer mark
     * @param runs how many runs of this comparison had ended when the last one did
     * @param schemas a fingerprint of each table's columns, by a fingerprint of its names
     * @param fullAt when the tables were last compared in full; zero if that is not known
     * @param run the run that made the group; null if version 1 did
     */
    record Group(
            Mark mark,
            long order,
            long runs,
            Map<String, String> schemas,
            long fullAt,
            @Nullable String run) {
        Group withSchemas(Map<String, String> changed) {
            return new Group(mark, order, runs, changed, fullAt, run);
        }
    }

    /** A table's mark, by the name that the run's baseline knows it by. */
    public record Since(String name, long fullAt) {}

    /** By name, the newest first. */
    public Map<String, Mark> of(Comparison comparison, String databases) {
        Map<String, Mark> marks = new LinkedHashMap<>();
        newestFirst(scope(comparison, databases))
                .forEach(name -> marks.put(name, group(name).mark()));
        return marks;
    }

    /** Whether Full Run Every has the next run ignore the marks. */
    public boolean isFullRunDue(Comparison comparison, String databases) {
        int every = comparison.changes().fullRunEvery();
        return every > 0 && runsBefore(scope(comparison, databases), "") % every == 0;
    }

    /** Empty unless the table has a mark that was taken with these columns, and that the run can start from. */
    public Optional<Since> since(RunSpec run, TablePair table, String schema) {
        ChangeBaseline baseline = run.baseline();
        return baseline == null || run.fullRun()
                ? Optional.empty()
                : baseline.usable().keySet().stream()
                        .filter(name -> groups.containsKey(name)
                                && shorten(schema).equals(group(name).schemas().get(name(table))))
                        .findFirst()
                        .map(name -> new Since(name, group(name).fullAt()));
    }

    /**
     * Gives the run's mark to the tables that have no differences now. The others keep theirs after an incremental
     * comparison. After a full one they lose it, since what was left may lie before it. Returns notes for the summary.
     */
    Set<String> finish(RunSpec run, List<FinishedTable> tables) {
        ChangeBaseline baseline = run.baseline();
        Set<String> notes = new LinkedHashSet<>();
        for (FinishedTable table : baseline == null ? List.<FinishedTable>of() : tables) {
            Status status = table.result().summary().status();
            TableFacts facts = table.facts();
            boolean incremental = facts != null && facts.window() != null;
            if (table.verifying() && status.isClean()) {
                continue;
            }
            Optional<Group> earlier = take(run, table.pair());
            if (facts != null && status.isClean()) {
                Mark next = requireNonNull(baseline).next();
                give(
                        run,
                        table.pair(),
                        shorten(facts.layout().schema()),
                        next,
                        run.startedAt(),
                        incremental ? facts.lastFullAt() : run.startedAt());
            } else if (incremental || (facts == null && !run.fullRun() && !table.verifying())) {
                earlier.ifPresent(kept -> give(
                        run,
                        table.pair(),
                        requireNonNull(kept.schemas().get(name(table.pair()))),
                        kept.mark(),
                        kept.order(),
                        kept.fullAt()));
            }
            if (status == Status.DIFFERENT) {
                notes.add("Tables that still differ get no new mark, so the next run looks at the same rows again");
            }
            if (incremental && requireNonNull(baseline).history() == null) {
                notes.add(
                        "Timestamp Columns do not show hard deletes, nor changes made to the target; only a full run finds those");
            }
        }
        return notes;
    }

    void endRun(RunSpec run, RunEnding ending) {
        ChangeBaseline baseline = run.baseline();
        if (baseline == null) {
            return;
        }
        String scope = scope(run.comparison(), run.databases());
        long runs = runsBefore(scope, run.id()) + 1;
        // A mark proves nothing unless its table was confirmed to be the same at the end.
        boolean doubtful = ending.identities() != null || ending.abandoned();
        for (String name : newestFirst(scope)) {
            boolean keep = run.id().equals(group(name).run())
                    ? !doubtful
                    : ending.abandoned() && !run.fullRun() && baseline.usable().containsKey(name);
            if (!keep || group(name).schemas().isEmpty()) {
                groups.remove(name);
            }
        }
        // Also without a table, the newest group counts the runs and carries the history table's position.
        if (newestFirst(scope).stream().noneMatch(name -> group(name).order() == run.startedAt())) {
            groups.put(
                    scope + run.startedAt(), new Group(baseline.next(), run.startedAt(), runs, Map.of(), 0, run.id()));
        }
        dropOldest();
    }

    /** Takes the table out of its group, and returns the group as it was, if the run could use it. */
    private Optional<Group> take(RunSpec run, TablePair table) {
        Optional<Group> usable = Optional.empty();
        for (String name : newestFirst(scope(run.comparison(), run.databases()))) {
            Group group = group(name);
            if (group.schemas().containsKey(name(table))) {
                Map<String, String> rest = new TreeMap<>(group.schemas());
                rest.remove(name(table));
                groups.put(name, group.withSchemas(rest));
                usable = requireNonNull(run.baseline()).usable().containsKey(name) ? Optional.of(group) : usable;
            }
        }
        return usable;
    }

    private void give(RunSpec run, TablePair table, String schema, Mark mark, long order, long fullAt) {
        String scope = scope(run.comparison(), run.databases());
        String name = scope + Json.fingerprint(List.of(run.id(), order, fullAt));
        Group group = groups.getOrDefault(
                name, new Group(mark, order, runsBefore(scope, run.id()) + 1, Map.of(), fullAt, run.id()));
        Map<String, String> more = new TreeMap<>(group.schemas());
        more.put(name(table), schema);
        groups.put(name, group.withSchemas(more));
    }

    private void dropOldest() {
        int kept = 0;
        int tables = 0;
        for (String name : newestFirst(PREFIX)) {
            tables += group(name).schemas().size();
            if (++kept > MOST_GROUPS || tables > MOST_TABLES) {
                groups.remove(name);
            }
        }
    }

    private long runsBefore(String scope, String run) {
        return newestFirst(scope).stream()
                .map(this::group)
                .filter(group -> !run.equals(group.run()))
                .mapToLong(Group::runs)
                .max()
                .orElse(0);
    }

    private List<String> newestFirst(String prefix) {
        return groups.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .sorted(Comparator.comparing(name -> -group(name).order()))
                .toList();
    }

    private Group group(String name) {
        return requireNonNull(groups.get(name));
    }

    private static String scope(Comparison comparison, String databases) {
        return PREFIX + Json.fingerprint(List.of(comparison.fingerprint(), databases)) + ".";
    }

    private static String name(TablePair table) {
        return shorten(Json.fingerprint(table.names()));
    }

    private static String shorten(String fingerprint) {
        return Ascii.truncate(fingerprint, 12, "");
    }
}
