package io.tablediff.testkit;

import java.util.List;

/** Keeps the servers running until Ctrl-C. Tests in a shell that has the printed variables use them and start at once. */
public final class DevelopmentServers {
    private static final int BUFFER_MEGABYTES = 1024;

    private DevelopmentServers() {}

    public static void main(String[] arguments) throws InterruptedException {
        for (Engine engine : List.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.MARIADB)) {
            if (Installations.isAvailable(engine)) {
                Endpoint endpoint = DatabaseServer.startFast(
                                engine, DatabaseServer.bufferOption(engine, BUFFER_MEGABYTES))
                        .endpoint();
                System.out.printf("export %s='%s'%n", SharedServers.variable(engine), endpoint.urlWithCredentials());
            }
        }
        System.out.println(
                "# The servers run until process " + ProcessHandle.current().pid() + " ends.");
        Thread.currentThread().join();
    }
}
