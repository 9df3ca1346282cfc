package io.tablediff.launcher.cli;

import io.tablediff.launcher.Interruption;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.Secrets;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What the tablediff script hands over to. */
@Command(
        name = "tablediff",
        description = "Compares and repairs database tables in a private NiFi.",
        subcommands = {DemoCommand.class, RunCommand.class, ApplyCommand.class, UndoCommand.class},
        footer = {
            "  test  Runs every check. With --all, the slow tests too.",
            "  bench Times the flow beside other tools. See bench --help.",
            "",
            "Environment:",
            "  TABLEDIFF_SOURCE_USER, TABLEDIFF_SOURCE_PASSWORD  account in the source",
            "  TABLEDIFF_TARGET_USER, TABLEDIFF_TARGET_PASSWORD  account in the target",
            "  TABLEDIFF_DRIVERS  more JDBC drivers: jars or folders, separated by colons",
            "  TABLEDIFF_HEAP     NiFi's heap (default: 1g)",
            "  TABLEDIFF_HOME     NiFi's files (default: .tablediff in the checkout)"
        })
public final class Launcher {
    static final int EQUAL = 0;
    static final int DIFFERENT = 1;
    static final int FAILED = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        int exitCode = FAILED;
        Interruption interruption = new Interruption();
        try (interruption) {
            exitCode = new CommandLine(new Launcher())
                    .setExpandAtFiles(false)
                    .setSubcommandsCaseInsensitive(true)
                    .setOptionsCaseInsensitive(true)
                    .setParameterExceptionHandler((error, ignored) -> {
                        System.err.println(Secrets.NONE.hide(String.valueOf(error.getMessage())));
                        error.getCommandLine().usage(System.err);
                        return FAILED;
                    })
                    .setExecutionExceptionHandler((error, command, parsed) -> {
                        System.err.println(Secrets.NONE.hide(describe(error)));
                        return FAILED;
                    })
                    .execute(arguments);
        } catch (Error e) {
            // Left to the JVM this would exit with 1, which means that the tables differ.
            System.err.println(e);
        }
        System.exit(exitCode);
    }

    static String describe(Exception error) {
        if (Thread.currentThread().isInterrupted()) {
            return "Interrupted. The same command does the rest.";
        }
        return error instanceof LauncherException ? String.valueOf(error.getMessage()) : error.toString();
    }

    static int exitCode(String status) {
        return switch (status) {
            case "equal", "upToDate", "repaired" -> EQUAL;
            case "different" -> DIFFERENT;
            default -> FAILED;
        };
    }

    @Command(description = "Keeps a NiFi running, so that run starts at once.")
    void up() throws IOException {
        try (Sandbox sandbox = new Sandbox(Sandbox.mainHome())) {
            NiFiServer server = sandbox.server(NiFiOptions.Access.CLIENT_CERTIFICATE);
            sandbox.keep();
            System.out.println("pid " + server.pid());
        }
    }

    @Command(description = "Stops the NiFi of up or of demo --keep. Its state stays.")
    void down() throws IOException {
        boolean stoppedMain = Sandbox.stop(Sandbox.mainHome());
        boolean stoppedDemo = Sandbox.stop(Sandbox.demoHome());
        System.out.println(stoppedMain || stoppedDemo ? "Stopped" : "No sandbox is running");
    }
}
