package io.tablediff.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

final class PostgresqlKind implements ServerKind {
    /** PostgreSQL refuses to run as root. */
    private static final String UNPRIVILEGED_USER = "nobody";

    @Override
    public List<String> programs() {
        return List.of("postgres", "initdb", "psql");
    }

    @Override
    public String urlParameters() {
        return "sslmode=disable";
    }

    @Override
    public List<String> condaPackages() {
        return List.of("postgresql");
    }

    @Override
    public List<String> debianPackages() {
        return List.of("postgresql");
    }

    @Override
    public List<String> fastOptions() {
        return List.of("--fsync=off", "--synchronous_commit=off", "--full_page_writes=off");
    }

    @Override
    public String bufferOption(int megabytes) {
        return "--shared_buffers=" + megabytes + "MB";
    }

    @Override
    public void initialize(Installation installation, Path folder, Account account) throws IOException {
        Path password = Files.writeString(folder.resolve("password"), account.password());
        if (Machine.isRoot()) {
            new Command(List.of("chown", "-R", UNPRIVILEGED_USER, folder.toString())).run();
        }
        String locale = System.getProperty("os.name", "").startsWith("Mac") ? "en_US.UTF-8" : "C.UTF-8";
        unprivileged(installation.program("initdb"), folder)
                .with("--pgdata=data", "--encoding=UTF8", "--locale=" + locale, "--no-sync")
                .with("--auth=scram-sha-256", "--username=" + account.user(), "--pwfile=" + password)
                .run();
    }

    @Override
    public Command server(Installation installation, Path folder, int port) {
        return unprivileged(installation.program("postgres"), folder)
                .with("-D", "data", "--port=" + port, "--listen_addresses=" + Endpoint.LOOPBACK)
                .with("--unix_socket_directories=", "--max_connections=300");
    }

    @Override
    public void requestStop(Process server) {
        // On SIGTERM, PostgreSQL waits until its last client has left. The shell has a kill where no other is
        // installed, and the server may have ended by itself on Ctrl-C.
        new Command(List.of("sh", "-c", "kill -INT " + server.pid() + " || true")).run();
    }

    @Override
    public Command client(Installation installation, Endpoint endpoint, String database) {
        return Command.of(installation.program("psql"))
                .with("--no-psqlrc", "--no-password", "--set=ON_ERROR_STOP=1", "--file=-", "--dbname=" + database)
                .with("--host=" + endpoint.host(), "--port=" + endpoint.port())
                .with("--username=" + endpoint.account().user())
                .environment("PGPASSWORD", endpoint.account().password());
    }

    @Override
    public void drop(TestDatabase systemDatabase, String database) {
        systemDatabase.execute("DROP DATABASE IF EXISTS " + database + " WITH (FORCE)");
    }

    /** Unlike su and runuser, setpriv becomes the program, so that signals reach the server itself. */
    private static Command unprivileged(Path program, Path folder) {
        if (!Machine.isRoot()) {
            return Command.of(program).in(folder);
        }
        String group = new Command(List.of("id", "-g", UNPRIVILEGED_USER)).run().strip();
        return new Command(List.of("setpriv", "--reuid=" + UNPRIVILEGED_USER, "--regid=" + group, "--clear-groups"))
                .with(program.toString())
                .in(folder);
    }
}
