package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.Component;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the last release leaves behind, in the hands of this build. */
class UpgradeIT {
    static final Path RELEASED_TEMPLATES =
            Checkout.current().root().resolve("tools/system-tests/src/test/resources/io/tablediff/system/released");
    private static final String RELEASE = "d381aed";
    private static final String REPAIR = "compare-and-repair";

    @TempDir
    Path folder;

    @Test
    void theReleasedTemplatesCompareAndRepair() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            assertThat(statusOfReleased("compare", pair)).isEqualTo("different");
            assertThat(statusOfReleased(REPAIR, pair)).isEqualTo("repaired");
            assertThat(Pair.words(pair.target())).isEqualTo(Pair.words(pair.source()));
        }
    }

    /** NiFi pairs components by their identifiers, so this fails when a template renames one. */
    @ParameterizedTest
    @ValueSource(strings = {"compare", REPAIR, "apply-saved-differences"})
    void anUpdateKeepsTheServicesAndTheProcessors(String name) throws IOException {
        Flow old = SharedSandbox.importAnew(released(name));
        List<String> ids = componentIds(old);

        Flow updated = new Canvas(SharedSandbox.server().client())
                .open(new Template(SharedSandbox.template(name).definition(), "edited"));

        assertThat(componentIds(updated)).containsAll(ids);
    }

    @Test
    void aRepairUnderAnEarlierTemplateAndNarResumes() throws IOException {
        try (SlowRepair repair = SlowRepair.create()) {
            Flow flow = startWithUndoRecordsQueued(repair, released(REPAIR));
            NiFiServer old = SharedSandbox.server();
            flow.stop();
            // To the launcher, any NAR but the one that was built last is an earlier one.
            Files.write(
                    old.home().folder().resolve("extensions/nifi-tablediff.nar"),
                    new byte[1],
                    StandardOpenOption.APPEND);

            Launch.Outcome resumed = repair.launch().finish();

            repair.assertResumed(resumed);
            assertThat(old.isAlive()).isFalse();
            assertThat(NiFiServer.find(old.home())).as("the kept NiFi").isPresent();
            repair.assertUndoneBy(repair.pair().undo(resumed.results()));
        }
    }

    @Test
    void aQueueThatTheTemplateHasDroppedIsEmptiedByTheRunBeforeItGoes() throws IOException {
        Path file = Files.writeString(
                folder.resolve("earlier.json"),
                Files.readString(RELEASED_TEMPLATES.resolve(REPAIR + ".json"))
                        .replace("apply-to-save", "since-dropped"));
        try (SlowRepair repair = SlowRepair.create()) {
            startWithUndoRecordsQueued(repair, Template.read(file)).stop();

            Launch.Outcome resumed = repair.launch().finish();

            repair.assertResumed(resumed);
            assertThat(resumed.err()).contains("flow of an earlier version");
            repair.assertUndoneBy(repair.pair().undo(resumed.results()));
            assertThat(SharedSandbox.flow(REPAIR).isOutdated()).isFalse();
        }
    }

    /** Builds the release in a clone, and then moves that clone to the last commit, as a user's pull would. */
    @Tag("slow")
    @ParameterizedTest(name = "NiFi stays up: {0}")
    @ValueSource(booleans = {false, true})
    void aRepairThatWasKilledUnderTheReleaseResumesAfterAPull(boolean staysUp) throws IOException {
        Path root = SharedSandbox.CHECKOUT.root();
        Path clone = folder.resolve("clone");
        Programs.run(folder, "git", "clone", "--no-checkout", root.toString(), clone.toString());
        Programs.run(clone, "git", "checkout", RELEASE);
        NiFiHome home = new NiFiHome(new Checkout(clone), clone.resolve(".tablediff/nifi"));
        try (SlowRepair repair = SlowRepair.create()) {
            Process launcher = repair.startAndAwaitWrites(repair.launch().from(clone));
            launcher.destroyForcibly().onExit().join();
            NiFiServer old = NiFiServer.find(home).orElseThrow();
            if (staysUp) {
                new Canvas(old.client()).requestStop();
            } else {
                old.kill();
            }
            repair.assertUnfinished();
            Programs.run(clone, "git", "checkout", Programs.run(root, "git", "rev-parse", "HEAD"));

            Launch.Outcome resumed = repair.launch().from(clone).finish();

            repair.assertResumed(resumed);
            repair.assertUndoneBy(repair.pair().undo(resumed.results()).from(clone));
        } finally {
            for (NiFiServer server : NiFiServer.find(home).stream().toList()) {
                server.kill();
            }
        }
    }

    private String statusOfReleased(String name, Pair pair) throws IOException {
        ResultFolder results = new ResultFolder(folder);
        SharedSandbox.importAnew(released(name));
        new Run(SharedSandbox.server(), pair.request(released(name), "Tables=words", "Delete From Target=true"))
                .execute(results, System.err::println);
        return results.status();
    }

    /** Runs all processors but the one that saves files. */
    private static Flow startWithUndoRecordsQueued(SlowRepair repair, Template template) throws IOException {
        SharedSandbox.importAnew(template);
        Run run = new Run(SharedSandbox.server(), repair.pair().request(template, SlowRepair.SETTINGS));
        run.prepare();
        run.flow().start(name -> !name.equals(Run.GENERATOR) && !name.equals("Save results"));
        run.flow().runOnce(Run.GENERATOR);
        repair.awaitWrites();
        assertThat(run.flow().status().hasWorkFor("Save results")).isTrue();
        return run.flow();
    }

    private static List<String> componentIds(Flow flow) throws IOException {
        return Stream.concat(flow.processors().stream(), flow.services().list().stream())
                .map(Component::id)
                .toList();
    }

    private static Template released(String name) throws IOException {
        return Template.read(RELEASED_TEMPLATES.resolve(name + ".json"));
    }
}
