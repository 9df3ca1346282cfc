package io.tablediff.launcher.cli;

import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.Job;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = {
            "Compares the tables of two databases, or resumes an interrupted run.",
            "Name them with --set 'Tables=orders, customers'.",
            "Exits with 0 if equal, up to date or repaired, 1 if differences remain, 2 on failure."
        },
        sortOptions = false)
final class RunCommand extends FlowCommand {
    @Option(names = "--repair", description = "Repairs the differences too.")
    boolean repair;

    @Override
    String template() {
        return repair ? "compare-and-repair" : "compare";
    }

    @Override
    boolean writes() {
        return repair;
    }

    @Override
    void begin(RunRequest request, ResultFolder results) throws IOException {
        if (request.parameters().getOrDefault("Tables", "").isEmpty()) {
            throw new LauncherException("Name the tables to compare, as in --set 'Tables=orders, customers'");
        }
        results.clear();
    }

    @Override
    Job job(NiFiServer server, RunRequest request) throws IOException {
        return new Run(server, request);
    }

    @Override
    void recordFailure(ResultFolder results, String message, long elapsedMillis) throws IOException {
        results.recordFailure(message, elapsedMillis);
    }
}
