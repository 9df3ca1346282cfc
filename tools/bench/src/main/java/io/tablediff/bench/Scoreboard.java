package io.tablediff.bench;

import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Shape;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** The Markdown table, printed row by row. */
final class Scoreboard {
    private static final List<String> HEADINGS = List.of(
            "Pair",
            "Shape",
            "Rows",
            "Work",
            "Tool",
            "Median s",
            "Files written s",
            "Time / first",
            "Answer",
            "Statements",
            "Rows read",
            "Peak heap MB",
            "Target");
    private static final int LONGEST_VERDICT = 200;

    private boolean allExact = true;

    /** Which work a group of rows is about. */
    record Cell(Pairing pairing, Shape shape, long rows, Work work) {}

    Scoreboard() {
        print(HEADINGS);
        System.out.println("|---".repeat(HEADINGS.size()) + "|");
    }

    /** The first standing is the product's, and the targets are about it. */
    void add(Cell cell, List<Standing> standings, List<String> targets) {
        Standing first = standings.getFirst();
        boolean exact = standings.stream()
                .filter(standing -> standing.tool().startsWith(Trials.PRODUCT))
                .allMatch(standing -> standing.verdict().equals(Findings.EXACT));
        allExact &= exact;
        String judged = exact ? String.join("; ", targets) : "MISSED: no right answer";
        for (Standing standing : standings) {
            String verdict = standing.verdict().replaceAll("[\\s|]+", " ");
            print(List.of(
                    Names.of(cell.pairing()),
                    Names.of(cell.shape()),
                    number(OptionalLong.of(cell.rows())),
                    Names.of(cell.work()),
                    standing.tool(),
                    seconds(OptionalLong.of(standing.millis())),
                    seconds(standing.filesMillis()),
                    decimal(standing.over(first)),
                    verdict.substring(0, Math.min(verdict.length(), LONGEST_VERDICT)),
                    number(standing.counters().statements()),
                    number(standing.counters().rowsRead()),
                    number(standing.heapMegabytes()),
                    standing.equals(first) ? judged : ""));
        }
    }

    boolean isAllExact() {
        return allExact;
    }

    static String atLeast(double reached, double target, String unit) {
        return "%s: %s%s (at least %s)".formatted(reached >= target ? "met" : "MISSED", decimal(reached), unit, target);
    }

    static String atMost(double reached, double target, String unit) {
        return "%s: %s%s (at most %s)".formatted(reached <= target ? "met" : "MISSED", decimal(reached), unit, target);
    }

    static String decimal(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    private static String seconds(OptionalLong millis) {
        return millis.isEmpty() ? "" : decimal(millis.getAsLong() / 1000.0);
    }

    private static String number(OptionalLong value) {
        return value.isEmpty() ? "" : String.format(Locale.ROOT, "%,d", value.getAsLong());
    }

    private static void print(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
