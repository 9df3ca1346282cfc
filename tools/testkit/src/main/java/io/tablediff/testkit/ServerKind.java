package io.tablediff.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** All that differs between the engines that run as a server. */
interface ServerKind {
    static ServerKind of(Engine engine) {
        return switch (engine) {
            case POSTGRESQL -> new PostgresqlKind();
            case MYSQL -> new MysqlKind();
            case MARIADB -> new MariadbKind();
            case H2 -> throw new IllegalArgumentException("H2 is embedded and has no server");
        };
    }

    /** The programs that must be present, the server first. */
    List<String> programs();

    /** Whether a program of the right name belongs to this engine. */
    default boolean owns(Path program) {
        return true;
    }

    List<String> condaPackages();

    List<String> debianPackages();

    /** Switches TLS off, so that all engines cost the same on the wire and none needs a certificate. */
    String urlParameters();

    /** Options that trade durability for speed. */
    List<String> fastOptions();

    String bufferOption(int megabytes);

    void initialize(Installation installation, Path folder, Account account) throws IOException;

    Command server(Installation installation, Path folder, int port);

    /** Asks the server to shut down cleanly without waiting for its clients. */
    default void requestStop(Process server) {
        server.destroy();
    }

    Command client(Installation installation, Endpoint endpoint, String database);

    void drop(TestDatabase systemDatabase, String database);
}
