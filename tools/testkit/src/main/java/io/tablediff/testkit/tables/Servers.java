package io.tablediff.testkit.tables;

import io.tablediff.testkit.DatabaseServer;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import org.h2.tools.Server;

/** Two empty databases on private servers, or on those that the TABLEDIFF_TEST variables name. */
public final class Servers implements AutoCloseable {
    private final Map<Engine, DatabaseServer> started = new EnumMap<>(Engine.class);
    private final Deque<Runnable> cleanup = new ArrayDeque<>();
    private final int bufferMegabytes;

    public Servers(int bufferMegabytes) {
        this.bufferMegabytes = bufferMegabytes;
    }

    public Sides create(Pairing pairing) throws SQLException {
        return new Sides(create(pairing.source), create(pairing.target));
    }

    @Override
    public void close() {
        cleanup.forEach(Runnable::run);
        started.values().forEach(DatabaseServer::close);
    }

    private Site create(Engine engine) throws SQLException {
        boolean named = !System.getenv()
                .getOrDefault("TABLEDIFF_TEST_" + engine.name() + "_URL", "")
                .isBlank();
        TestDatabase database = named || engine == Engine.H2
                ? engine.createDatabase()
                : started.computeIfAbsent(engine, this::start).createDatabase();
        cleanup.push(database::close);
        return engine == Engine.H2 ? serve(database) : Site.of(database);
    }

    /** NiFi reaches H2 over TCP, so the baselines must too, although it runs in their process. */
    private Site serve(TestDatabase database) throws SQLException {
        database.execute("SET CACHE_SIZE " + bufferMegabytes * 1024L / 8);
        Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
        cleanup.push(server::stop);
        return new Site(
                database,
                database.url()
                        .replace("file:", "tcp://127.0.0.1:" + server.getPort() + "/")
                        .replace(";AUTO_SERVER=TRUE", ""));
    }

    private DatabaseServer start(Engine engine) {
        String buffer = DatabaseServer.bufferOption(engine, bufferMegabytes);
        return switch (engine) {
            case POSTGRESQL ->
                DatabaseServer.startFast(
                        engine,
                        buffer,
                        "--max_wal_size=4GB",
                        "--autovacuum=off",
                        "--shared_preload_libraries=pg_stat_statements");
            case MYSQL -> DatabaseServer.startFast(engine, buffer, "--innodb-redo-log-capacity=1G");
            default -> DatabaseServer.startFast(engine, buffer, "--innodb-log-file-size=1G");
        };
    }
}
