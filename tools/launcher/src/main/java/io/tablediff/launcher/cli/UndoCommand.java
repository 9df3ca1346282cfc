package io.tablediff.launcher.cli;

import io.tablediff.launcher.run.SavedFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "undo",
        description = {
            "Takes back an earlier repair, where rows still are as it left them.",
            "Exits with 0 if all is done, 1 if rows were left alone, 2 on failure."
        },
        sortOptions = false)
final class UndoCommand extends SavedFilesCommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "An undo file, or the output folder of the repair.")
    List<Path> paths = new ArrayList<>();

    @Override
    SavedFiles input() {
        return new SavedFiles(paths, true);
    }
}
