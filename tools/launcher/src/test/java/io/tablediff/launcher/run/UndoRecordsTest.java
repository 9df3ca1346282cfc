package io.tablediff.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.launcher.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndoRecordsTest {
    @TempDir
    Path out;

    @TempDir
    Path sandbox;

    @Test
    void theFileOfAnEarlierVersionOutlastsTheNextRepair() throws IOException {
        UndoRecords records = new UndoRecords(out);
        Files.writeString(records.latest(), "earlier\n");

        records.deliver(saved("1", "first\n"), true);
        records.deliver(saved("2", "second\n"), true);

        assertThat(records.latest()).hasContent("second");
        assertThat(Folders.list(records.folder(), "*"))
                .map(Files::readString)
                .containsExactly("first\n", "second\n", "earlier\n");
    }

    @Test
    void aKilledRepairDoesNotDisplaceALaterOne() throws IOException {
        UndoRecords records = new UndoRecords(out);
        records.expect(saved("1", "killed\n"));
        Files.setLastModifiedTime(records.folder().resolve("1.pending"), FileTime.fromMillis(0));
        records.deliver(saved("2", "later\n"), true);

        records.deliverPending(sandbox);

        assertThat(records.latest()).hasContent("later");
        assertThat(records.folder().resolve("1.jsonl")).hasContent("killed");
    }

    @Test
    void recordsThatAnotherSandboxMayStillHoldAreNotTakenForComplete() throws IOException {
        UndoRecords records = new UndoRecords(out);
        records.expect(saved("1", "killed\n"));

        assertThatThrownBy(() -> records.deliverPending(out)).hasMessageContaining("TABLEDIFF_HOME");
    }

    private Path saved(String run, String content) throws IOException {
        Path folder = Files.createDirectory(sandbox.resolve(run));
        Files.writeString(folder.resolve("batch.undo.jsonl"), content);
        return folder;
    }
}
