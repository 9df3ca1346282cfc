package io.tablediff.run;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePair;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run has learned about one table so far, and the verdict that follows from it. */
@Stored
final class TableTotals {
    private static final int MOST_NOTES = 6;
    private static final int MOST_SCHEMA_CHARACTERS = 8_000;

    int chunks;
    boolean anyCompared;
    long sourceRows;
    long targetRows;
    long unstable;
    Counts found = Counts.NONE;

    /** How many of the differences went out as records. A chunk that is compared again can find more. */
    long recorded;

    /** The outcomes of the round that is under way, and of those before it. */
    Tally outcomes = Tally.NONE;

    Tally earlierOutcomes = Tally.NONE;
    int earlierRounds;

    /** The least that the table holds, where fewer rows were checked. */
    long guardSourceRows;

    long guardTargetRows;

    /** Why the table's work was given up or its verdict withdrawn, and whether rows were left uncompared by that. */
    String stoppedBy = "";

    boolean partial;
    boolean failed;
    String repairError = "";

    /** Why the table cannot be equal whatever its rows, such as a column that only one side has. */
    String shortfall = "";

    List<String> notes = new ArrayList<>();

    /** All of them, or none if the state has no room; a note then names the first few. */
    List<SchemaDifference> schemaDifferences = List.of();

    /** Messages are cut, so that the state stays within ZooKeeper's megabyte. */
    static String shorten(String message, boolean crowded) {
        return Ascii.truncate(message, crowded ? 60 : 500, "...");
    }

    /** Adds a chunk that is compared for the first time. */
    void count(ChunkResult result) {
        anyCompared = true;
        partial |= result.capped();
        sourceRows += result.rows().source();
        targetRows += result.rows().target();
        unstable += result.unstable();
        found = found.plus(result.found());
        recorded += result.found().total();
    }

    void note(String note) {
        if (notes.size() < MOST_NOTES && !notes.contains(note)) {
            notes.add(note);
        }
    }

    void describe(List<SchemaDifference> differences, boolean crowded) {

        if (!crowded && Json.write(differences).length() <= MOST_SCHEMA_CHARACTERS) {
            schemaDifferences = differences;
        } else if (!differences.isEmpty()) {
            note(shorten("The schemas differ. " + SchemaDifference.describe(differences), crowded));
        }
    }

    /** Not if a difference was left on purpose, as the sides then never match. */
    boolean isWorthAnotherRound() {
        return outcomes.total().total() > 0
                && !failed
                && stoppedBy.isEmpty()
                && Stream.of(Outcome.POLICY, Outcome.DRY_RUN, Outcome.FAILED, Outcome.UNFINISHED)
                        .allMatch(outcome -> outcomes.of(outcome).total() == 0);
    }

    void beginRound() {
        earlierRounds++;
        earlierOutcomes = earlierOutcomes.plus(outcomes);
        outcomes = Tally.NONE;
        // The writes of all rounds are held against the rows that the target had at first.
        guardTargetRows = Math.max(guardTargetRows, targetRows);
        sourceRows = 0;
        targetRows = 0;
        unstable = 0;
    }

    Status status(boolean incremental) {
        // Rows that failed only for want of the rest of the comparison leave the table incomplete.
        if (failed || (outcomes.of(Outcome.FAILED).total() > 0 && stoppedBy.isEmpty())) {
            return Status.FAILED;
        }
        if (!stoppedBy.isEmpty() || !shortfall.isEmpty()) {
            return Status.INCOMPLETE;
        }
        // What an earlier round left, the later round has looked at again.
        if (!outcomes.right().total().plus(earlierOutcomes.total()).equals(found)) {
            return Status.DIFFERENT;
        }
        if (unstable > 0) {
            return Status.INCOMPLETE;
        }
        if (found.total() > 0) {
            return Status.REPAIRED;
        }
        return incremental ? Status.UP_TO_DATE : Status.EQUAL;
    }

    TableSummary summary(TablePair pair, @Nullable TableFacts facts, boolean repairs) {
        boolean incremental = facts != null && facts.window() != null;
        Tally all = earlierOutcomes.plus(outcomes);
        return new TableSummary(
                pair.label(),
                pair.names().target().toString(),
                coverage(facts),
                status(incremental),
                sourceRows,
                targetRows,
                sourceRows + found.targetOnly(),
                found.changed(),
                found.sourceOnly(),
                found.targetOnly(),
                unstable,
                repairs && found.total() > 0 ? Maps.toMap(List.of(Outcome.values()), all::of) : null,
                chunks,
                !partial,
                guardTargetRows == 0
                        ? null
                        : new Both<>(Math.max(guardSourceRows, sourceRows), Math.max(guardTargetRows, targetRows)),
                facts == null ? null : facts.excludedColumns(),
                facts == null || facts.lastFullAt() == 0
                        ? null
                        : Instant.ofEpochMilli(facts.lastFullAt()).toString(),
                Strings.emptyToNull(error()),
                allNotes(),
                schemaDifferences.isEmpty() ? null : schemaDifferences);
    }

    private Coverage coverage(@Nullable TableFacts facts) {
        if (partial || facts == null) {
            return anyCompared ? Coverage.PARTIAL : Coverage.NONE;
        }
        if (facts.window() != null) {
            return Coverage.INCREMENTAL;
        }
        return facts.filtered() ? Coverage.FILTERED : Coverage.FULL;
    }

    private String error() {
        // A database's message can quote row values, which belong in the failed rows and not in the state.
        boolean rowsFailed = outcomes.of(Outcome.FAILED).total() > 0 && repairError.isEmpty() && stoppedBy.isEmpty();
        return Stream.of(
                        rowsFailed ? "Some rows could not be repaired; the failed rows give the reasons" : repairError,
                        stoppedBy,
                        shortfall)
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(". "));
    }

    private List<String> allNotes() {
        List<String> all = new ArrayList<>(notes);
        if (earlierRounds > 0) {
            all.add("Compared in " + (earlierRounds + 1) + " rounds, whose differences add up");
        }
        if (found.total() > recorded) {
            all.add("Of the differences, " + (found.total() - recorded)
                    + " arose after their chunk was first compared, and are not in differences.jsonl");
        }
        return all;
    }
}
