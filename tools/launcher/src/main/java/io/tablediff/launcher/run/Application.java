package io.tablediff.launcher.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.Interruption;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Drives the template for saved differences through one set of files: differences or undo records. */
public final class Application implements Job {
    public static final String TEMPLATE = "apply-saved-differences";

    private static final String REPAIR_TEMPLATE = "compare-and-repair";
    private static final String INCOMING = "incoming";
    private static final String READER = "Take saved differences";
    private static final String COPIER = "Keep a copy";
    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration READ_LIMIT = Duration.ofMinutes(30);
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS").withZone(ZoneOffset.UTC);

    private final NiFiServer server;
    private final RunRequest request;
    private final SavedFiles input;
    private final String id;
    private final Path saved;
    private final Path incoming;
    private Optional<Receipt> receipt = Optional.empty();

    public Application(NiFiServer server, RunRequest request, SavedFiles input) {
        this.server = server;
        this.request = request;
        this.input = input;
        this.id = ID_TIME.format(Instant.now()) + (input.undo() ? "-undo" : "-apply");
        this.saved = server.home().results().resolve(id);
        // A folder for each job, since GetFile passes over a path that it has just taken.
        this.incoming = server.home().folder().resolve(INCOMING).resolve(id);
    }

    @Override
    public String execute(ResultFolder results, RunListener listener) throws IOException {
        long start = System.nanoTime();
        results.clearSummary();
        Canvas canvas = new Canvas(server.client());
        saveQueuedUndoRecords(canvas);
        // The template sorts its files by the run that found the differences, which would mix them with that run's own.
        Flow flow = canvas.open(request.template().withProperty(Run.WRITER, "Directory", "#{Output Directory}"));
        Pools pools = new Pools(flow, request);
        try {
            discardInput(flow);
            Set<String> runs =
                    input.stage(Folders.createPrivate(incoming), server.home().results(), listener);
            pools.connect(Map.of("Input Directory", incoming, "Output Directory", saved));
            if (input.undo() && !"true".equals(request.parameters().get("Dry Run"))) {
                discardInterruptedRepair(canvas, runs, listener);
            }
            Problems problems = new Problems(flow, request.secrets(), listener);
            long applied = write(flow, problems, results.undo(), listener);
            List<String> errors = problems.tellAll(flow.status());
            Interruption.deferDuring(
                    () -> ApplicationSummary.collect(saved, results, applied, errors, request.secrets())
                            .write(results, id, (System.nanoTime() - start) / 1_000_000));
            return id;
        } finally {
            Interruption.deferDuring(() -> {
                if (server.isAlive()) {
                    discardInput(flow);
                    pools.release();
                }
            });
        }
    }

    @Override
    public Optional<Receipt> receipt() {
        return receipt;
    }

    /** Those of a job that was killed. They go to its own folder, since its flow still has its parameters. */
    private void saveQueuedUndoRecords(Canvas canvas) throws IOException {
        for (String name : List.of(REPAIR_TEMPLATE, TEMPLATE)) {
            Optional<Flow> flow = find(canvas, name);
            if (flow.isPresent()) {
                flow.get().drainInto(Run.WRITER);
            }
        }
    }

    /** If it were resumed, it would count the rows that are taken back as repaired, and never look at them again. */
    private void discardInterruptedRepair(Canvas canvas, Set<String> undoneRuns, RunListener listener)
            throws IOException {
        Optional<Flow> repair = find(canvas, REPAIR_TEMPLATE);
        if (repair.isEmpty()) {
            return;
        }
        String live = interruptedRun(repair.get());
        if (undoneRuns.contains(live)) {
            repair.get().status().emptyQueuesExceptInto(Run.WRITER);
            repair.get().services().clearState(Run.SERVICE);
            listener.problem("The interrupted run " + live
                    + " is discarded. The next repair starts anew, and compares whole tables.");
        }
    }

    /** The id, or empty. A checkpoint of format version 1 keeps its own entry until the next run upgrades it. */
    private static String interruptedRun(Flow flow) throws IOException {
        Map<String, String> state = flow.services().state(Run.SERVICE);
        ObjectMapper json = new ObjectMapper();
        return state.containsKey("activity")
                ? json.readTree(state.get("activity")).path("liveRun").asText()
                : json.readTree(state.getOrDefault("active", "{}")).path("id").asText();
    }

    private Optional<Flow> find(Canvas canvas, String template) throws IOException {
        return canvas.find(Template.read(server.home().checkout().template(template)));
    }

    /** What one job leaves unapplied must not be written by the next. The user still has the files. */
    private void discardInput(Flow flow) throws IOException {
        Folders.delete(server.home().folder().resolve(INCOMING));
        flow.status().emptyQueuesExceptInto(Run.WRITER);
    }

    /** Gives the number of written rows. */
    private long write(Flow flow, Problems problems, UndoRecords undo, RunListener listener) throws IOException {
        // An undo never becomes a folder's latest repair, or the same command a second time would redo the repair.
        WriteLedger.Delivery delivery = input.undo() ? (folder, complete) -> undo.archive(folder) : undo::deliver;
        if (!input.undo()) {
            undo.expect(saved);
        }
        WriteLedger ledger = new WriteLedger(flow);
        try {
            feed(flow, problems);
        } finally {
            Interruption.deferDuring(() -> {
                ledger.close(listener);
                receipt = ledger.receipt(saved, delivery, listener);
            });
        }
        if (receipt.filter(written -> written.accuracy() == Receipt.Accuracy.UNSAVED)
                .isPresent()) {
            throw new LauncherException("NiFi has not saved all results. See the logs in "
                    + server.home().logs());
        }
        return ledger.applied();
    }

    /** All files are queued before the first is applied, so that the order of rows and the guards span them. */
    private void feed(Flow flow, Problems problems) throws IOException {
        flow.runOnce(READER);
        Wait.until("the files are read", READ_LIMIT, () -> !flow.isRunningOnce(READER));
        if (!Folders.list(incoming, "*").isEmpty()) {
            problems.tellBulletins();
            throw new LauncherException("NiFi could not take the files from " + incoming);
        }
        // A status is not taken at one instant, and can miss a FlowFile that moves. That of a stopped flow cannot.
        while (flow.status().hasWorkFor(Run.APPLIER)) {
            flow.start(name -> !name.equals(READER) && !name.equals(COPIER));
            while (!Wait.atMost(LOOK_INTERVAL, () -> !flow.status().hasWorkFor(Run.APPLIER))) {
                problems.tellBulletins();
            }
            flow.stop();
        }
    }
}
