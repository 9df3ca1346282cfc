package io.tablediff.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Resources;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiOptions.Access;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Database;
import io.tablediff.launcher.run.Drivers;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Compares two sample databases, repairs their drift and compares again.")
final class DemoCommand implements Callable<Integer> {
    private static final List<String> SETTINGS =
            List.of("Tables=customers, products, orders", "Chunk Size=1000", "Delete From Target=true");

    private final NiFiHome home = Sandbox.demoHome();

    @Option(names = "--keep", description = "Leaves the canvas open, with no login, until down.")
    boolean keep;

    @Override
    public Integer call() throws IOException, SQLException {
        try (Sandbox sandbox = new Sandbox(home)) {
            Sandbox.stop(home);
            // Every demo starts afresh. Only the unpacked NARs stay, which saves time.
            for (Path entry : Folders.list(home.folder(), "*")) {
                if (!entry.endsWith("work") && !entry.endsWith("lock")) {
                    Folders.delete(entry);
                }
            }
            Database source = create("source", "shop.sql");
            Database target = create("target", "shop.sql", "drift.sql");
            RunRequest compare = request("compare", source, target);
            RunRequest repair = request("compare-and-repair", source, target);

            NiFiServer server = sandbox.server(keep ? Access.ANY_LOCAL_USER : Access.CLIENT_CERTIFICATE);
            sandbox.stopFlowsIfKilled();
            step(server, "1. Compare a shop's database with a copy that has drifted", compare, "different");
            step(server, "2. Repair the copy", repair, "repaired");
            step(server, "3. Compare again", compare, "equal");
            if (keep) {
                new Run(server, compare).prepare();
                sandbox.keep();
                System.out.println("\nCanvas: " + server.canvas() + "\nClose it with: ./tablediff down");
            }
            return Launcher.EQUAL;
        }
    }

    private void step(NiFiServer server, String title, RunRequest request, String expected) throws IOException {
        System.out.println("\n" + title + "\n");
        ResultFolder results = new ResultFolder(home.folder().resolve("reports").resolve(expected));
        FlowCommand.execute(server, new Run(server, request), results);
        if (!results.status().equals(expected)) {
            throw new LauncherException("The run ended as " + results.status() + " instead of " + expected);
        }
    }

    private RunRequest request(String template, Database source, Database target) throws IOException {
        Checkout checkout = home.checkout();
        return RunRequest.of(
                Template.read(checkout.template(template)), source, target, new Drivers(checkout, ""), SETTINGS);
    }

    /** The engine is HSQLDB, so that the canvas shows the template as it is: NiFi's own pools refuse H2. */
    private Database create(String name, String... scripts) throws IOException, SQLException {
        String url =
                "jdbc:hsqldb:file:" + home.folder().resolve("data").resolve(name) + ";shutdown=true;hsqldb.tx=mvcc";
        try (Connection connection = DriverManager.getConnection(url, "SA", "");
                Statement statement = connection.createStatement()) {
            for (String script : scripts) {
                for (String sql : new String(Resources.read(DemoCommand.class, script), UTF_8)
                        .strip()
                        .split(";\\R", -1)) {
                    statement.execute(sql);
                }
            }
        }
        return Database.of(url, "SA", "");
    }
}
