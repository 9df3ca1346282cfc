package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ResumeIT {
    @Test
    void theSameCommandResumesAfterNiFiIsKilled() throws IOException {
        try (SlowRepair repair = SlowRepair.create()) {
            Launch first = repair.launch();
            repair.startAndAwaitWrites(first);

            SharedSandbox.server().kill();

            Launch.Outcome killed = first.finish().expect(2, "failed");
            assertThat(killed.err()).contains("the same command resumes it");
            repair.assertResumed(repair.launch().finish());
            repair.assertUndoneAsAdvised(killed);
        }
    }

    @Test
    void aRepairStopsWhenItsLauncherIsKilledAndTheSameCommandResumesIt() throws IOException, InterruptedException {
        try (SlowRepair repair = SlowRepair.create()) {
            long nifi = SharedSandbox.server().pid();
            Flow flow = SharedSandbox.flow("compare-and-repair");
            Process launcher = repair.startAndAwaitWrites(repair.launchWritingEarly());

            launcher.descendants().forEach(ProcessHandle::destroyForcibly);
            launcher.destroyForcibly();

            Wait.until(
                    "the flow has stopped",
                    Duration.ofSeconds(10),
                    () -> flow.status().isStopped());
            int written = repair.written();
            Thread.sleep(2000);
            assertThat(repair.written()).isEqualTo(written);
            repair.assertUnfinished();
            repair.assertResumed(repair.launchWritingEarly().finish());
            assertThat(SharedSandbox.server().pid()).isEqualTo(nifi);
        }
    }

    @Test
    void endingTheLauncherStopsTheFlowAndAnotherComparisonCanFollow() throws IOException {
        try (SlowRepair repair = SlowRepair.create();
                Pair other = Pair.workedExample(Engine.POSTGRESQL)) {
            Launch first = repair.launch();

            repair.startAndAwaitWrites(first).destroy();

            first.finish();
            assertThat(SharedSandbox.flow("compare-and-repair").status().isStopped())
                    .isTrue();
            Launch.Outcome next = other.run("Tables=words", "Delete From Target=true")
                    .repairing()
                    .finish();
            assertThat(next.expect(0, "repaired").records("differences.jsonl")).hasSize(3);
            assertThat(next.err()).contains("discarded");
        }
    }
}
