package io.tablediff.launcher.cli;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Database;
import io.tablediff.launcher.run.Drivers;
import io.tablediff.launcher.run.Job;
import io.tablediff.launcher.run.Receipt;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.launcher.run.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** A command that has a flow work on two databases. However it ends, its last lines say what it wrote. */
abstract class FlowCommand implements Callable<Integer> {
    @Option(names = "--source", required = true, paramLabel = "URL", description = "JDBC URL of the source.")
    String source = "";

    @Option(names = "--target", required = true, paramLabel = "URL", description = "JDBC URL of the target.")
    String target = "";

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "Folder for the results.")
    Path out = Path.of("");

    @Option(names = "--set", paramLabel = "'Name=value'", description = "Sets a parameter of the flow.")
    List<String> settings = new ArrayList<>();

    abstract String template();

    abstract boolean writes();

    /** Refuses what needs no NiFi to be found wrong, and removes what could pass for this command's results. */
    abstract void begin(RunRequest request, ResultFolder results) throws IOException;

    abstract Job job(NiFiServer server, RunRequest request) throws IOException;

    abstract void recordFailure(ResultFolder results, String message, long elapsedMillis) throws IOException;

    @Override
    public Integer call() throws IOException {
        long start = System.nanoTime();
        ResultFolder results = new ResultFolder(out.toAbsolutePath().normalize());
        Secrets secrets = Secrets.NONE;
        Optional<Job> job = Optional.empty();
        try {
            RunRequest request = request();
            secrets = request.secrets();
            begin(request, results);
            try (Sandbox sandbox = new Sandbox(Sandbox.mainHome())) {
                NiFiServer server = sandbox.server(NiFiOptions.Access.CLIENT_CERTIFICATE);
                if (writes()) {
                    sandbox.stopFlowsIfKilled();
                }
                job = Optional.of(job(server, request));
                return execute(server, job.get(), results);
            }
        } catch (IOException | RuntimeException e) {
            fail(results, secrets.hide(Launcher.describe(e)), (System.nanoTime() - start) / 1_000_000);
            return Launcher.FAILED;
        } finally {
            printWrites(job.flatMap(Job::receipt), results);
        }
    }

    /** Does the job, prints its summary and gives the exit code. */
    static int execute(NiFiServer server, Job job, ResultFolder results) throws IOException {
        try (Terminal terminal = Terminal.onStandardError()) {
            job.execute(results, terminal);
        } catch (IOException e) {
            // A NiFi that is being killed drops its connections a moment before its process is gone.
            if (Thread.currentThread().isInterrupted()
                    || !Wait.atMost(Duration.ofSeconds(1), () -> !server.isAlive())) {
                throw e;
            }
            throw new LauncherException("NiFi ended during the run; the same command resumes it. See the logs in "
                    + server.home().logs());
        }
        System.out.println(results.readableSummary().stripTrailing());
        if (job instanceof Run) {
            System.out.println("Report: " + results.report());
        }
        return Launcher.exitCode(results.status());
    }

    private void fail(ResultFolder results, String message, long elapsedMillis) {
        System.err.println(message);
        try {
            recordFailure(results, message, elapsedMillis);
        } catch (IOException | LauncherException e) {
            System.err.println("No summary could be written to " + results.path());
        }
    }

    private void printWrites(Optional<Receipt> receipt, ResultFolder results) throws IOException {
        if (receipt.isPresent()) {
            System.out.println(new UndoAdvice(Checkout.current(), source, target, settings).on(receipt.get()));
        } else if (results.undo().exist()) {
            System.out.println("Wrote no rows. The undo records of earlier runs are kept in " + results.path());
        } else if (writes()) {
            System.out.println("Wrote no rows.");
        }
    }

    private RunRequest request() throws IOException {
        Checkout checkout = Checkout.current();
        return RunRequest.of(
                Template.read(checkout.template(template())),
                database(source, "SOURCE"),
                database(target, "TARGET"),
                Drivers.fromEnvironment(checkout),
                settings);
    }

    private static Database database(String url, String side) {
        Map<String, String> environment = System.getenv();
        return Database.of(
                url,
                environment.getOrDefault("TABLEDIFF_" + side + "_USER", ""),
                environment.getOrDefault("TABLEDIFF_" + side + "_PASSWORD", ""));
    }
}
