package io.tablediff.report;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.TableSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's summary as plain text. */
public final class SummaryText {
    private static final int LONGEST_SCHEMA_LINE = 500;

    private SummaryText() {}

    public static String of(RunSummary run) {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT, "Run %s: %s in %.1f s", run.run(), run.status().label(), run.elapsedMillis() / 1000.0));
        RunFacts.of(run).forEach(fact -> lines.add("  " + fact.name() + ": " + fact.value()));
        Stream.concat(Stream.ofNullable(run.error()), run.notes().stream()).forEach(note -> lines.add("  " + note));
        for (TableSummary table : run.tables()) {
            lines.add(table.table() + ": " + table.status().label() + ", " + rows(table));
            Stream.of(DiffKind.values())
                    .filter(kind -> table.differences().get(kind) > 0)
                    .forEach(kind -> lines.add(differences(table, kind)));
            if (table.unstable() > 0) {
                lines.add(String.format(
                        Locale.ROOT, "  %,d unstable: changed at every look, so not judged", table.unstable()));
            }
            Stream.concat(Stream.ofNullable(table.error()), table.notes().stream())
                    .forEach(note -> lines.add("  " + note));
            if (table.schemaDifferences() != null) {
                lines.add("  The schemas differ. "
                        + Ascii.truncate(
                                SchemaDifference.describe(table.schemaDifferences()), LONGEST_SCHEMA_LINE, "..."));
            }
        }
        // A name or message must not start a line of its own, or steer a terminal.
        return lines.stream()
                .map(line -> CharMatcher.javaIsoControl().replaceFrom(line, ' ') + "\n")
                .collect(Collectors.joining());
    }

    private static String rows(TableSummary table) {
        String processed = Words.count(table.processedRows(), "row") + " processed (" + table.coverage() + ")";
        return switch (table.coverage()) {
            case NONE -> "not compared";
            case PARTIAL -> "at least " + processed;
            default -> processed;
        };
    }

    private static String differences(TableSummary table, DiffKind kind) {
        Map<Outcome, Counts> repairs = Objects.requireNonNullElse(table.repairs(), Map.of());
        String outcomes = Stream.of(Outcome.values())
                .filter(outcome -> repairs.getOrDefault(outcome, Counts.NONE).get(kind) > 0)
                .map(outcome -> String.format(
                        Locale.ROOT,
                        "%,d %s",
                        requireNonNull(repairs.get(outcome)).get(kind),
                        outcome.label()))
                .collect(Collectors.joining(", "));
        return String.format(Locale.ROOT, "  %,d %s", table.differences().get(kind), kind.label())
                + (outcomes.isEmpty() ? "" : ": " + outcomes);
    }
}
