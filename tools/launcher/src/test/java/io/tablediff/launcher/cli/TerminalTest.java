package io.tablediff.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    @Test
    void erasesTheBarBeforeAProblem() {
        Terminal terminal = new Terminal(new PrintStream(screen, true, UTF_8), true);

        terminal.progress(Map.of(
                "tablediff.percent", "33.4",
                "tablediff.rows", "1000000",
                "tablediff.rows.per.second", "250000",
                "tablediff.seconds.left", "8"));
        terminal.problem("No such table");

        assertThat(screen.toString(UTF_8))
                .isEqualTo("\r\033[K[#########---------------------]  33%  1,000,000 rows  250,000/s  8 s left"
                        + "\r\033[KNo such table\n");
    }

    @Test
    void writesPlainLinesToAPipe() {
        try (Terminal terminal = new Terminal(new PrintStream(screen, true, UTF_8), false)) {
            terminal.problem("No such table");
        }

        assertThat(screen.toString(UTF_8)).isEqualTo("No such table\n");
    }
}
