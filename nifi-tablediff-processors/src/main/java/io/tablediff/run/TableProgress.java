package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.plan.Layout;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checkpoint's entry for one table: totals only, never an entry for each finished chunk. */
@Stored
final class TableProgress {
    private static final int MOST_NOTES = 6;
    private static final int MOST_SCHEMA_CHARACTERS = 8_000;

    @Nullable
    TablePair pair;

    /** Null until the table's planning has begun. Dropped with its last chunk, but for the schema's fingerprint. */
    @Nullable
    Layout layout;

    String schema = "";
    boolean filtered;
    long estimatedRows;
    int chunks;
    int sweeps;
    long sourceRows;
    long targetRows;
    Counts found = Counts.NONE;
    long unstable;

    /** Null in a run that only compares. */
    @Nullable
    Map<Outcome, Counts> repairs;

    /** Why some of the table's rows were not compared. */
    String stoppedBy = "";

    boolean failed;
    String error = "";

    /** Set if a column is on one side only. */
    String uncomparedColumns = "";

    List<String> notes = new ArrayList<>();
    /** All of them, or none if the state has no room; a note then names the first few. */
    List<SchemaDifference> schemaDifferences = List.of();

    /** The name of the mark since which changes are compared; empty if all rows are. */
    String since = "";

    /** For the delete guard, the least that the table holds, where fewer rows were checked. */
    long guardSourceRows;

    long guardTargetRows;

    int earlierRounds;
    long foundEarlier;

    /** Differences that an earlier round left because the row had changed, and a later round looked at again. */
    long superseded;

    boolean incremental() {
        return !since.isEmpty();
    }

    TablePair pair() {
        return requireNonNull(pair);
    }

    void begin(TablePlan plan, RunState state) {
        layout = plan.layout();
        schema = plan.layout().schema();
        estimatedRows = plan.layout().estimatedRows();
        filtered = plan.filtered();
        List<SchemaDifference> differences = SchemaDifference.of(pair().label(), plan.match());
        uncomparedColumns = SchemaDifference.uncompared(differences)
                .or(plan::shortfall)
                .map(cause -> Endings.shorten(state, cause))
                .orElse("");
        if (!differences.isEmpty()) {
            note(Endings.shorten(state, TableSummary.SCHEMA_NOTE + SchemaDifference.describe(differences)));
            boolean fits = state.bytes("") < Endings.CROWDED_BYTES / 2
                    && Json.write(differences).length() <= MOST_SCHEMA_CHARACTERS;
            schemaDifferences = fits ? differences : List.of();
        }
    }

    /** Never accounts for more rows than were found, however often a chunk is replayed. */
    void addRepairs(Map<Outcome, Counts> outcomes) {
        Map<Outcome, Counts> sum = repairs == null ? new EnumMap<>(Outcome.class) : repairs;
        for (Outcome outcome : Outcome.values()) {
            Counts counted = outcomes.getOrDefault(outcome, Counts.NONE).atMost(unaccounted(sum));
            if (counted.total() > 0) {
                sum.merge(outcome, counted, Counts::plus);
            }
        }
        repairs = sum;
    }

    Counts unaccounted(Map<Outcome, Counts> outcomes) {
        return outcomes.values().stream().reduce(found, Counts::minus);
    }

    void note(String note) {
        if (notes.size() < MOST_NOTES && !notes.contains(note)) {
            notes.add(note);
        }
    }
}
