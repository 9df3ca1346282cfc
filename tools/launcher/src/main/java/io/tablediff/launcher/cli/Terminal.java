package io.tablediff.launcher.cli;

import io.tablediff.launcher.run.RunListener;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;

/** Shows a run's problems and, on a terminal, a progress bar that is redrawn in place. */
final class Terminal implements RunListener, AutoCloseable {
    private static final int BAR_WIDTH = 30;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream out;
    private final boolean interactive;

    Terminal(PrintStream out, boolean interactive) {
        this.out = out;
        this.interactive = interactive;
    }

    /** Java 21 cannot tell whether standard error is a terminal, so the launcher script says it. */
    static Terminal onStandardError() {
        return new Terminal(System.err, Boolean.getBoolean("tablediff.terminal"));
    }

    @Override
    public void problem(String message) {
        eraseBar();
        out.println(message);
    }

    @Override
    public boolean wantsProgress() {
        return interactive;
    }

    @Override
    public void progress(Map<String, String> attributes) {
        long percent = Math.clamp(number(attributes, "percent"), 0, 100);
        int filled = (int) (percent * BAR_WIDTH / 100);
        eraseBar();
        out.printf(
                Locale.ROOT,
                "[%s%s] %3d%%  %,d rows  %,d/s  %d s left",
                "#".repeat(filled),
                "-".repeat(BAR_WIDTH - filled),
                percent,
                number(attributes, "rows"),
                number(attributes, "rows.per.second"),
                number(attributes, "seconds.left"));
        out.flush();
    }

    @Override
    public void close() {
        eraseBar();
    }

    private void eraseBar() {
        if (interactive) {
            out.print(ERASE_LINE);
        }
    }

    private static long number(Map<String, String> attributes, String name) {
        String value = attributes.getOrDefault("tablediff." + name, "");
        return value.isEmpty() ? 0 : (long) Double.parseDouble(value);
    }
}
