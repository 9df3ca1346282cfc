package io.tablediff.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherTest {
    @ParameterizedTest
    @CsvSource({"equal, 0", "upToDate, 0", "repaired, 0", "different, 1", "incomplete, 2", "failed, 2"})
    void eachStatusHasItsExitCode(String status, int exitCode) {
        assertThat(Launcher.exitCode(status)).isEqualTo(exitCode);
    }
}
