package io.tablediff.launcher.run;

import io.tablediff.launcher.nifi.Flow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Leads a flow's service to the two databases of a request. */
record Pools(Flow flow, RunRequest request) {
    /** Gives the flow the request's parameters and these folders, and makes it ready to start. */
    void connect(Map<String, Path> folders) throws IOException {
        Map<String, String> parameters = new HashMap<>(request.parameters());
        folders.forEach((name, folder) -> parameters.put(name, RunRequest.literal(folder.toString())));
        flow.configure(parameters);
        // Each pool loads its own copy of the driver, and two copies cannot share an embedded database.
        boolean shared = request.source().isEmbedded() && request.source().equals(request.target());
        String sourcePool = pool("Source", request.source());
        flow.services().link(Run.SERVICE, "Source Connection Pool", sourcePool);
        flow.services()
                .link(Run.SERVICE, "Target Connection Pool", shared ? sourcePool : pool("Target", request.target()));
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

    /** Stops the flow. Pools stay warm for the next command, unless they would keep a database's files locked. */
    void release() throws IOException {
        if (request.source().isEmbedded() || request.target().isEmbedded()) {
            flow.stop();
            flow.services().disable(service -> true);
            // Leaves the flow wired as its template is.
            for (String pool : List.of("Source Connection Pool", "Target Connection Pool")) {
                flow.services().link(Run.SERVICE, pool, pool);
            }
        } else {
            flow.requestStop();
        }
    }
}
