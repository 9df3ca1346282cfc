package io.tablediff.testkit;

import java.nio.file.Path;

/** A database on a server. */
final class ServerDatabase extends TestDatabase {
    private final Endpoint endpoint;

    ServerDatabase(Endpoint endpoint, String name) {
        super(endpoint.engine(), name, endpoint.url(name), endpoint.account());
        this.endpoint = endpoint;
    }

    @Override
    public String runScript(Path script, String... clientOptions) {
        return Installations.require(engine())
                .client(endpoint, name())
                .with(clientOptions)
                .input(script)
                .run();
    }

    @Override
    public void close() {
        ServerKind.of(engine()).drop(endpoint.systemDatabase(), name());
    }
}
