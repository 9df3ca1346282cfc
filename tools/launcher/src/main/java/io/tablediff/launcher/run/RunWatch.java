package io.tablediff.launcher.run;

import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Flow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** Follows one run from its trigger to its last file, and passes on what the flow has to say. */
final class RunWatch {
    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration START_LIMIT = Duration.ofMinutes(10);
    private static final int MOST_IDLE_LOOKS = 60;

    private final Flow flow;
    private final RunListener listener;
    private final Problems problems;

    RunWatch(Flow flow, RunRequest request, RunListener listener) throws IOException {
        this.flow = flow;
        this.listener = listener;
        this.problems = new Problems(flow, request.secrets(), listener);
    }

    /** Starts a stopped flow, triggers it, and gives the id of the run that it started or resumed. */
    String start() throws IOException {
        Checkpoint before = Checkpoint.of(flow);
        boolean interrupted = before.hasLiveRun();
        if (interrupted) {
            // Nothing works on that run, but only a fresh service instance knows so at once.
            flow.services().disable(service -> service.name().equals(Run.SERVICE));
            flow.enable();
            before = Checkpoint.of(flow);
        }
        // Workers could finish an interrupted run, and the trigger would then start another.
        Predicate<String> workers = name -> !name.equals(Run.GENERATOR);
        if (!interrupted) {
            flow.start(workers);
        }
        flow.runOnce(Run.GENERATOR);
        Optional<String> runId = awaitRunSince(before);
        if (runId.isEmpty()) {
            problems.tellAll(flow.status());
            throw new LauncherException(Run.GENERATOR + " started no run");
        }
        if (interrupted) {
            flow.start(workers);
        }
        return runId.get();
    }

    private Optional<String> awaitRunSince(Checkpoint before) throws IOException {
        // A database that takes the connection and then says nothing is beyond the reach of Query Timeout.
        Wait.until(
                "both databases have answered",
                START_LIMIT,
                () -> Checkpoint.of(flow).runTakenUpSince(before).isPresent() || !flow.isRunningOnce(Run.GENERATOR));
        return Checkpoint.of(flow).runTakenUpSince(before);
    }

    /** The folder is watched closely, since that is free; NiFi is asked only now and then. */
    void awaitFiles(String runId, Path folder) throws IOException {
        int idleLooks = 0;
        while (!Wait.atMost(LOOK_INTERVAL, () -> Files.exists(folder.resolve(ResultFolder.SUMMARY)))) {
            look(runId);
            // A live run ends by itself, at the latest through Stall Timeout. Its report has no such deadline.
            if (!flow.status().isWorking() && !Checkpoint.of(flow).hasLiveRun() && ++idleLooks > MOST_IDLE_LOOKS) {
                throw new LauncherException("Run " + runId + " has ended, but the flow wrote no summary");
            }
        }
        while (!Wait.atMost(LOOK_INTERVAL, () -> !flow.status().hasWorkFor(Run.WRITER))) {
            look(runId);
        }
        problems.tellAll(flow.status());
    }

    private void look(String runId) throws IOException {
        problems.tellBulletins();
        if (listener.wantsProgress()) {
            flow.status().peek("progress", 1).stream()
                    .filter(attributes -> runId.equals(attributes.get("tablediff.run")))
                    .forEach(listener::progress);
        }
    }
}
