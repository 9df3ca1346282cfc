package io.tablediff.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A private server on a free loopback port. Closing it, or the end of the JVM, stops it and removes its data. */
public final class DatabaseServer implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private final Installation installation;
    private final List<String> options;
    private final Endpoint endpoint;
    private final Path folder;
    private @Nullable Process process;

    private DatabaseServer(Engine engine, List<String> options, Account account) {
        this.installation = Installations.require(engine);
        this.options = options;
        this.endpoint = new Endpoint(engine, Endpoint.LOOPBACK, freePort(), account);
        this.folder = Folders.createPrivate(engine.id());
    }

    /** Starts a server with normal durability. Options have the form {@code --name=value} on every engine. */
    public static DatabaseServer start(Engine engine, String... options) {
        DatabaseServer server = new DatabaseServer(engine, List.of(options), Account.generate());
        ExitCleanup.add(server);
        try {
            server.initialize();
            server.restart();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Starts a server that does not wait for the disk. On MySQL and MariaDB it has no binary log. */
    public static DatabaseServer startFast(Engine engine, String... options) {
        List<String> all = new ArrayList<>(ServerKind.of(engine).fastOptions());
        all.addAll(List.of(options));
        return start(engine, all.toArray(String[]::new));
    }

    /** The option that sizes the engine's page cache. */
    public static String bufferOption(Engine engine, int megabytes) {
        return ServerKind.of(engine).bufferOption(megabytes);
    }

    public Engine engine() {
        return endpoint.engine();
    }

    public int port() {
        return endpoint.port();
    }

    public TestDatabase createDatabase() {
        return endpoint.createDatabase();
    }

    /** For a replica pair, whose databases must have the same name. The name must need no quotes. */
    public TestDatabase createDatabase(String name) {
        return endpoint.createDatabase(name);
    }

    /** Shuts down cleanly and keeps the data. */
    public synchronized void stop() {
        if (process != null && process.isAlive()) {
            installation.kind().requestStop(process);
            if (!endsWithin(process, PATIENCE)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().onExit().join();
            }
        }
        process = null;
    }

    /** Stops the server if it is running, and starts it on the same port with the same data. */
    public void restart() {
        Path log = folder.resolve("server.log");
        try {
            // The wait holds no lock, so that Ctrl-C can stop a server that is still starting.
            awaitConnection(launch(log), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        stop();
        Folders.delete(folder);
        ExitCleanup.remove(this);
    }

    @Override
    public String toString() {
        return endpoint.url("");
    }

    Endpoint endpoint() {
        return endpoint;
    }

    /** For PostgreSQL: a physical standby, made from a copy of the stopped server's files. */
    DatabaseServer startStandby() {
        DatabaseServer standby = new DatabaseServer(engine(), options, endpoint.account());
        ExitCleanup.add(standby);
        stop();
        new Command(List.of("cp", "-Rp", folder + "/.", standby.folder.toString())).run();
        restart();
        try {
            Files.writeString(
                    standby.folder.resolve("data/postgresql.auto.conf"),
                    "primary_conninfo = '" + connectionInfo() + "'\n");
            Files.createFile(standby.folder.resolve("data/standby.signal"));
            Files.setOwner(standby.folder.resolve("data/standby.signal"), Files.getOwner(folder));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        standby.restart();
        return standby;
    }

    /** How one PostgreSQL server names another. */
    String connectionInfo() {
        Account account = endpoint.account();
        return "host=%s port=%d user=%s password=%s"
                .formatted(endpoint.host(), port(), account.user(), account.password());
    }

    private synchronized void initialize() {
        try {
            installation.kind().initialize(installation, folder, endpoint.account());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized Process launch(Path log) throws IOException {
        stop();
        Command server = installation.kind().server(installation, folder, port());
        process = server.with(options).start(log);
        return process;
    }

    private void awaitConnection(Process server, Path log) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                endpoint.systemDatabase().connect().close();
                return;
            } catch (SQLException e) {
                if (endsWithin(server, POLL_INTERVAL) || Instant.now().isAfter(deadline)) {
                    String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
                    throw new IllegalStateException(engine().id() + " did not start:\n" + output, e);
                }
            }
        }
    }

    private static boolean endsWithin(Process server, Duration time) {
        return server.onExit()
                .thenApply(ended -> true)
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
