package io.tablediff.launcher.cli;

import io.tablediff.launcher.run.SavedFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = {
            "Applies the differences that an earlier run saved.",
            "Exits with 0 if all is done, 1 if rows were left alone, 2 on failure."
        },
        sortOptions = false)
final class ApplyCommand extends SavedFilesCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "A differences.jsonl or failed.jsonl, less any lines that are not to be applied.")
    List<Path> paths = new ArrayList<>();

    @Override
    SavedFiles input() {
        return new SavedFiles(paths, false);
    }
}
