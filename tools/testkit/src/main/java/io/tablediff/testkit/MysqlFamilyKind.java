package io.tablediff.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What MySQL and MariaDB have in common. */
abstract class MysqlFamilyKind implements ServerKind {
    private static final String ACCOUNT_SCRIPT = "account.sql";
    private static final int UNKNOWN_THREAD = 1094;

    private final String serverProgram;
    private final String clientProgram;

    MysqlFamilyKind(String serverProgram, String clientProgram) {
        this.serverProgram = serverProgram;
        this.clientProgram = clientProgram;
    }

    abstract Command createDataFolder(Installation installation, Path folder);

    @Override
    public List<String> fastOptions() {
        return List.of(
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=0",
                "--loose-sync-frm=0",
                "--skip-log-bin",
                "--performance-schema=OFF");
    }

    @Override
    public String bufferOption(int megabytes) {
        return "--innodb-buffer-pool-size=" + megabytes + "M";
    }

    @Override
    public void initialize(Installation installation, Path folder, Account account) throws IOException {
        // Kept out of the binary log, where it would reach a replica that has an account of its own.
        Files.write(
                folder.resolve(ACCOUNT_SCRIPT),
                List.of(
                        "SET sql_log_bin = 0;",
                        "CREATE USER IF NOT EXISTS %s IDENTIFIED BY '%s';"
                                .formatted(account.user(), account.password()),
                        "GRANT ALL ON *.* TO %s WITH GRANT OPTION;".formatted(account.user())));
        createDataFolder(installation, folder).run();
    }

    @Override
    public Command server(Installation installation, Path folder, int port) {
        return onDataFolder(installation.program(serverProgram), folder)
                .with("--port=" + port, "--bind-address=" + Endpoint.LOOPBACK, "--skip-name-resolve")
                .with("--socket=server.sock", "--pid-file=" + folder.resolve("server.pid"))
                .with("--init-file=" + folder.resolve(ACCOUNT_SCRIPT))
                .with("--character-set-server=utf8mb4", "--max-connections=300", "--max-allowed-packet=256M");
    }

    @Override
    public Command client(Installation installation, Endpoint endpoint, String database) {
        return Command.of(installation.program(clientProgram))
                .with("--no-defaults", "--protocol=TCP", "--host=" + endpoint.host(), "--port=" + endpoint.port())
                .with("--user=" + endpoint.account().user(), "--database=" + database)
                .environment("MYSQL_PWD", endpoint.account().password());
    }

    /** Ends the database's connections first, because an open transaction would block the drop for good. */
    @Override
    public void drop(TestDatabase systemDatabase, String database) {
        String sessions = "SELECT id FROM information_schema.processlist WHERE db = '%s' AND user <> 'system user'";
        try (Connection connection = systemDatabase.connect();
                Statement statement = connection.createStatement()) {
            for (List<@Nullable String> session : systemDatabase.query(sessions.formatted(database))) {
                endSession(statement, "KILL " + session.getFirst());
            }
            statement.execute("DROP DATABASE IF EXISTS " + database);
        } catch (SQLException e) {
            throw systemDatabase.failure("drop " + database, e);
        }
    }

    /** Each server has a temporary folder of its own, because a starting server deletes the files that it finds there. */
    static Command onDataFolder(Path program, Path folder) {
        return Command.of(program)
                .with("--no-defaults", "--datadir=" + folder.resolve("data"), "--tmpdir=" + folder)
                .with(Machine.isRoot() ? List.of("--user=root") : List.of());
    }

    private static void endSession(Statement statement, String kill) throws SQLException {
        try {
            statement.execute(kill);
        } catch (SQLException e) {
            if (e.getErrorCode() != UNKNOWN_THREAD) {
                throw e;
            }
        }
    }
}
