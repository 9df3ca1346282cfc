package io.tablediff.launcher.run;

import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Queue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drives a comparing template through one run, or through the rest of an interrupted one. */
public final class Run {
    public static final String GENERATOR = "GenerateChunkRanges";
    public static final String SERVICE = "TableDiffService";

    private final NiFiServer server;
    private final RunRequest request;
    private final Path written;
    private final Flow flow;

    public Run(NiFiServer server, RunRequest request) throws IOException {
        this.server = server;
        this.request = request;
        this.written = Folders.createPrivate(server.home().folder().resolve("results"));
        this.flow = new Canvas(server.client()).open(request.template());
    }

    public Flow flow() {
        return flow;
    }

    /** Gives the flow the request's parameters and makes it ready to start. */
    public void prepare() throws IOException {
        Map<String, String> parameters = new HashMap<>(request.parameters());
        parameters.put("Output Directory", RunRequest.literal(written.toString()));
        flow.configure(parameters);
        // Each pool loads its own copy of the driver, and two copies cannot share an embedded database.
        boolean shared = request.source().isEmbedded() && request.source().equals(request.target());
        String sourcePool = pool("Source", request.source());
        flow.services().link(SERVICE, "Source Connection Pool", sourcePool);
        flow.services().link(SERVICE, "Target Connection Pool", shared ? sourcePool : pool("Target", request.target()));
        flow.enable();
    }

    /** The name of the pool for this side. The template's pools are NiFi's own, which take no H2 database. */
    private String pool(String side, Database database) throws IOException {
        if (!database.url().startsWith("jdbc:h2:")) {
            return side + " Connection Pool";
        }
        String name = side + " H2 Pool";
        flow.services()
                .addIfAbsent(
                        name,
                        "io.tablediff.server.EmbeddedH2Pool",
                        Map.of(
                                "URL",
                                "#{" + side + " URL}",
                                "User",
                                "#{" + side + " User}",
                                "Password",
                                "#{" + side + " Password}"));
        return name;
    }

    /** Runs to the end and fills the folder. The run's id is returned. */
    public String execute(ResultFolder results, RunListener listener) throws IOException {
        results.clear();
        Thread onInterrupt = new Thread(this::pause);
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            prepare();
            for (Queue queue : flow.status().queues("failure")) {
                queue.empty();
            }
            RunWatch watch = new RunWatch(flow, request, listener);
            String runId = watch.start();
            watch.awaitFiles(runId, written.resolve(runId));
            results.collect(written.resolve(runId));
            return runId;
        } finally {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
            release();
        }
    }

    /** After Ctrl-C a kept NiFi must not go on repairing unseen. */
    private void pause() {
        try {
            flow.requestStop();
        } catch (IOException | LauncherException expected) {
            // A NiFi that is not kept is shutting down at the same time.
        }
    }

    private void release() throws IOException {
        if (!server.isAlive()) {
            return;
        }
        if (request.source().isEmbedded() || request.target().isEmbedded()) {
            // An open pool would keep the database's files locked.
            flow.stop();
            flow.services().disable(service -> true);
            // Leaves the flow wired as its template is.
            for (String pool : List.of("Source Connection Pool", "Target Connection Pool")) {
                flow.services().link(SERVICE, pool, pool);
            }
        } else {
            flow.requestStop();
        }
    }
}
