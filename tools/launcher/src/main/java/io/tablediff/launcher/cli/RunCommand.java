package io.tablediff.launcher.cli;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Database;
import io.tablediff.launcher.run.Drivers;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.launcher.run.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = {
            "Compares the tables of two databases, or resumes an interrupted run.",
            "Exits with 0 if equal or fully repaired, 1 if differences remain, 2 on failure."
        },
        sortOptions = false)
final class RunCommand implements Callable<Integer> {
    @Option(names = "--source", required = true, paramLabel = "URL", description = "JDBC URL of the source.")
    String source = "";

    @Option(names = "--target", required = true, paramLabel = "URL", description = "JDBC URL of the target.")
    String target = "";

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "Folder for the results.")
    Path out = Path.of("");

    @Option(names = "--repair", description = "Repairs the differences too.")
    boolean repair;

    @Option(names = "--set", paramLabel = "'Name=value'", description = "Sets a parameter. Tables is required.")
    List<String> settings = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        long start = System.nanoTime();
        ResultFolder results = new ResultFolder(out.toAbsolutePath());
        results.clear();
        Secrets secrets = Secrets.NONE;
        try {
            RunRequest request = request();
            secrets = request.secrets();
            try (Sandbox sandbox = new Sandbox(Sandbox.mainHome())) {
                return execute(sandbox.server(NiFiOptions.Access.CLIENT_CERTIFICATE), request, results);
            }
        } catch (IOException | RuntimeException e) {
            String message = secrets.hide(Launcher.describe(e));
            System.err.println(message);
            results.recordFailure(message, (System.nanoTime() - start) / 1_000_000);
            return Launcher.FAILED;
        }
    }

    /** Runs, prints the summary and gives the exit code. */
    static int execute(NiFiServer server, RunRequest request, ResultFolder results) throws IOException {
        try (Terminal terminal = Terminal.onStandardError()) {
            new Run(server, request).execute(results, terminal);
        } catch (IOException e) {
            if (server.isAlive()) {
                throw e;
            }
            throw new LauncherException("NiFi ended during the run; the same command resumes it. See the logs in "
                    + server.home().logs());
        }
        System.out.println(results.readableSummary().stripTrailing());
        System.out.println("Report: " + results.report());
        return Launcher.exitCode(results.status());
    }

    private RunRequest request() throws IOException {
        Checkout checkout = Checkout.current();
        Template template = Template.read(checkout.template(repair ? "compare-and-repair" : "compare"));
        RunRequest request = RunRequest.of(
                template,
                database(source, "SOURCE"),
                database(target, "TARGET"),
                Drivers.fromEnvironment(checkout),
                settings);
        if (request.parameters().getOrDefault("Tables", "").isEmpty()) {
            throw new LauncherException("Name the tables to compare, as in --set 'Tables=orders, customers'");
        }
        return request;
    }

    private static Database database(String url, String side) {
        Map<String, String> environment = System.getenv();
        return Database.of(
                url,
                environment.getOrDefault("TABLEDIFF_" + side + "_USER", ""),
                environment.getOrDefault("TABLEDIFF_" + side + "_PASSWORD", ""));
    }
}
