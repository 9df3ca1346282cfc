package io.tablediff.checkpoint;

import io.tablediff.run.RunEnding;
import io.tablediff.run.TableResult;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ended run with the results of its tables, from which its summary is put together. */
public record RunReport(RunEnding ending, List<ResultPage> pages, List<String> notes) {
    public RunReport with(List<ResultPage> archived) {
        return new RunReport(
                ending, Stream.concat(archived.stream(), pages.stream()).toList(), notes);
    }

    public RunSummary summary() {
        NavigableMap<Integer, TableResult> results = new TreeMap<>();
        pages.forEach(page -> page.results().forEach(result -> results.put(result.number(), result)));
        List<String> allNotes = new ArrayList<>(notes);
        if (results.size() < ending.results()) {
            allNotes.add("The results of " + (ending.results() - results.size())
                    + " tables are not listed, as ReportDiffRuns was stopped for too long or its state was cleared."
                    + " The run's status counts them");
        }
        List<TableSummary> tables = results.headMap(ending.tables()).values().stream()
                .map(result ->
                        confirmed(verified(result.summary(), results.get(result.number() + ending.tables())), result))
                .toList();
        return ending.summary().with(tables, allNotes);
    }

    /** Where triggers fired, a table is as good as it was in the second pass. */
    private TableSummary verified(TableSummary first, @Nullable TableResult second) {
        if (second == null) {
            return first;
        }
        TableSummary again = second.summary();
        if (again.status().isClean()
                || (!first.status().isClean() && again.status().compareTo(first.status()) <= 0)) {
            return first;
        }
        return first.overruled(
                again.status(),
                "Triggers fired, so the table was compared again: "
                        + Objects.requireNonNullElse(
                                again.error(), again.differences().total() + " of its rows differ now"));
    }

    private TableSummary confirmed(TableSummary table, TableResult result) {
        if (ending.abandoned() && table.status().isClean()) {
            return table.overruled(
                    Status.INCOMPLETE,
                    "No difference was left, but the run ended before it could confirm that the table is still the same");
        }
        Map<Integer, Integer> identities = ending.identities();
        return identities == null || identities.getOrDefault(result.number(), result.identity()) == result.identity()
                ? table
                : table.overruled(
                        Status.INCOMPLETE,
                        "During the run the table was replaced, emptied or rewritten, or its columns changed. Run again");
    }
}
