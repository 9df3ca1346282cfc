package io.tablediff.launcher.cli;

import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.Application;
import io.tablediff.launcher.run.Job;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.launcher.run.SavedFiles;
import java.io.IOException;

/** A command that writes what saved records say. It leaves a comparison's files alone, since they may be its input. */
abstract class SavedFilesCommand extends FlowCommand {
    abstract SavedFiles input();

    @Override
    String template() {
        return Application.TEMPLATE;
    }

    @Override
    boolean writes() {
        return true;
    }

    @Override
    void begin(RunRequest request, ResultFolder results) throws IOException {
        input().check();
        results.clearSummary();
    }

    @Override
    Job job(NiFiServer server, RunRequest request) {
        return new Application(server, request, input());
    }

    @Override
    void recordFailure(ResultFolder results, String message, long elapsedMillis) throws IOException {
        results.clearSummary();
        results.recordFailureInSummary(message, elapsedMillis);
    }
}
