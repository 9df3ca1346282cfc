package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Folders;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands apply and undo, and the undo records after each way in which a repair can end. */
class UndoIT {
    private static final List<String> DRIFTED = List.of("1 HELLO", "2 world", "4 good");

    @TempDir
    Path folder;

    @Test
    void appliesReviewedDifferencesAndTakesThemBack() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            pair.run("Tables=words").into(folder).finish().expect(1, "different");
            Path file = folder.resolve("differences.jsonl");
            List<String> reviewed = Files.readAllLines(file).stream()
                    .filter(line -> !line.contains("sourceOnly"))
                    .toList();
            Files.write(file, reviewed);

            Launch.Outcome applied = pair.apply(file).into(folder).finish().expectStatus(1, "different");
            assertThat(applied.summary().path("outcomes")).hasToString("{\"applied\":1,\"policy\":1}");
            assertThat(applied.lastLines(2).getFirst()).startsWith("Wrote 1 row.");
            assertThat(Pair.words(pair.target())).containsExactly("1 HELLO", "2 WORLD", "4 good");
            assertThat(Files.readAllLines(file)).isEqualTo(reviewed);

            for (String outcomes : List.of("{\"applied\":1}", "{\"applied\":0,\"alreadyRight\":1}")) {
                Launch.Outcome undone = pair.undo(folder).into(folder).finish().expectStatus(0, "repaired");
                assertThat(undone.summary().path("outcomes")).hasToString(outcomes);
                assertThat(Pair.words(pair.target())).isEqualTo(DRIFTED);
            }
        }
    }

    @Test
    void aBrokenFileOrOneOfTheOtherKindWritesNothing() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            Path file = pair.run("Tables=words").finish().results().resolve("differences.jsonl");
            Path broken = Files.write(
                    folder.resolve("broken.jsonl"),
                    List.of(Files.readAllLines(file).getFirst(), "{\"table\":"));

            Launch.Outcome mistaken = pair.undo(file).finish().expectStatus(2, "failed");
            Launch.Outcome refused = pair.apply(broken).finish().expectStatus(2, "failed");

            assertThat(mistaken.err()).contains("holds differences");
            assertThat(refused.summary().path("error").asText())
                    .containsIgnoringCase("line 2")
                    .contains("broken.jsonl");
            assertThat(refused.lastLines(1)).containsExactly("Wrote no rows.");
            assertThat(Pair.words(pair.target())).isEqualTo(DRIFTED);
        }
    }

    @Test
    void laterRunsIntoTheSameFolderKeepTheUndoRecords() throws IOException {
        Path out = folder.resolve("Ann's $HOME");
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            Launch.Outcome first =
                    pair.run("Tables=words").repairing().into(out).finish().expect(1, "different");
            assertThat(first.lastLines(2).getFirst()).startsWith("Wrote 2 rows.");

            Launch.Outcome refused =
                    pair.run("Tablez=words").repairing().into(out).finish().expect(2, "failed");
            assertThat(refused.lastLines(1).getFirst()).contains("Wrote no rows", out.toString());
            assertThat(refused.records("undo.jsonl")).hasSize(2);
            pair.run("Tables=words", "Delete From Target=true")
                    .repairing()
                    .into(out)
                    .finish()
                    .expect(0, "repaired");

            pair.undo(out).finish().expectStatus(0, "repaired");
            assertThat(Pair.words(pair.target())).containsExactly("1 HELLO", "2 WORLD", "3 good", "4 good");
            Launch.Outcome undone = Launch.shell(first.lastLines(1).getFirst())
                    .withAccounts(pair)
                    .finish();
            assertThat(undone.exitCode()).as(undone.printed()).isZero();
            assertThat(Pair.words(pair.target())).isEqualTo(DRIFTED);
        }
    }

    @Test
    void anInterruptedRepairSaysWhatItWroteAndHowToTakeItBack() throws IOException {
        try (SlowRepair repair = SlowRepair.create()) {
            Launch launch = repair.launch();

            repair.startAndAwaitWrites(launch).destroy();

            Launch.Outcome outcome = launch.finish();
            repair.assertUnfinished();
            assertThat(outcome.lastLines(2).getFirst()).startsWith("Wrote " + repair.written() + " rows.");
            assertThat(outcome.records("undo.jsonl")).hasSize(repair.written());
            repair.assertUndoneAsAdvised(outcome);
        }
    }

    @Test
    void aRepairWhoseOutputFolderIsLostCanBeTakenBack() throws IOException {
        Path out = folder.resolve("out");
        try (SlowRepair repair = SlowRepair.create()) {
            Launch launch = repair.launch().into(out);
            repair.startAndAwaitWrites(launch);

            // Permissions do not hold root back, but a file in the folder's place does.
            Folders.delete(out);
            Files.createFile(out);

            Launch.Outcome outcome = launch.finish();
            assertThat(outcome.exitCode()).as(outcome.printed()).isEqualTo(2);
            assertThat(outcome.lastLines(2).getFirst()).startsWith("Wrote " + repair.written() + " rows.");
            repair.assertUndoneAsAdvised(outcome);

            assertThat(repair.launch().into(out).finish().printed()).contains("cannot be written", "Wrote no rows.");
            assertThat(repair.written()).isZero();
        }
    }

    @Test
    void aKilledRepairIsTakenBackByItsFolderAndThenDoesNotResume() throws IOException {
        try (SlowRepair repair = SlowRepair.create()) {
            repair.startAndAwaitWrites(repair.launch().into(folder)).destroyForcibly();

            repair.assertUndoneBy(repair.pair().undo(folder));

            Launch.Outcome again = repair.launch().finish();
            repair.assertRepaired(again);
            assertThat(again.summary().path("resumedChunks").asInt()).isZero();
        }
    }
}
