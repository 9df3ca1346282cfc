package io.tablediff.report;

import com.google.common.collect.Iterables;
import io.tablediff.model.Both;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.TableSummary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a run's verdict covers, in the words that the text summary and the report share. */
final class RunFacts {
    private static final int MOST_NAMED_TABLES = 20;

    record Fact(String name, String value) {}

    private RunFacts() {}

    static List<Fact> of(RunSummary run) {
        List<Fact> facts = new ArrayList<>();
        Both<String> databases = run.databases();
        if (databases != null) {
            facts.add(new Fact("Source", databases.source()));
            facts.add(new Fact("Target", databases.target()));
        }
        if (run.productVersion() != null) {
            facts.add(new Fact("Compared by", "NiFi TableDiff " + run.productVersion()));
        }
        new TreeMap<>(Objects.requireNonNullElse(run.settings(), Map.<String, String>of()))
                .forEach((name, value) -> facts.add(new Fact(name, value)));
        if (run.oldestChunkAt() != null) {
            facts.add(new Fact(
                    "Resumed",
                    "The run was interrupted and went on later. Its oldest chunk was compared at "
                            + run.oldestChunkAt()));
        }
        Objects.requireNonNullElse(run.leftOut(), List.<String>of())
                .forEach(what -> facts.add(new Fact("Left out", what)));
        byTables(run, TableSummary::excludedColumns)
                .forEach((columns, tables) -> facts.add(
                        new Fact("Left out", "The columns " + String.join(", ", columns) + " of " + names(tables))));
        byTables(
                        run,
                        table -> table.coverage() != Coverage.INCREMENTAL
                                ? null
                                : Objects.requireNonNullElse(table.lastFullComparison(), "an unknown time"))
                .forEach((time, tables) -> facts.add(new Fact(
                        "Left out", "The unchanged rows of " + names(tables) + ", last compared in full at " + time)));
        return facts;
    }

    /** The names of the tables that share each value. */
    private static <T> Map<T, List<String>> byTables(RunSummary run, Function<TableSummary, @Nullable T> value) {
        Map<T, List<String>> tables = new LinkedHashMap<>();
        for (TableSummary table : run.tables()) {
            T shared = value.apply(table);
            if (shared != null) {
                tables.computeIfAbsent(shared, first -> new ArrayList<>()).add(table.table());
            }
        }
        return tables;
    }

    private static String names(List<String> tables) {
        int more = tables.size() - MOST_NAMED_TABLES;
        return String.join(", ", Iterables.limit(tables, MOST_NAMED_TABLES))
                + (more > 0 ? " and " + Words.count(more, "more table") : "");
    }
}
