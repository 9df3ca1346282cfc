package io.tablediff.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Processes that outlive the launcher. */
public final class Detached {
    /** Keeps the process's files private, and the terminal's signals away from it. Every exec keeps the pid. */
    private static final String DETACH =
            "umask 077; trap '' INT HUP; command -v setsid >/dev/null && exec setsid \"$@\"; exec \"$@\"";

    private Detached() {}

    /** A child in a session of its own. */
    public static ProcessBuilder process(List<String> command) {
        return shell(DETACH, command);
    }

    /** Starts a silent process that is not even a descendant, so that a kill of the launcher's whole tree misses it. */
    public static void startOrphan(List<String> command) throws IOException {
        shell("(" + DETACH + ") &", command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(true)
                .start()
                .onExit()
                .join();
    }

    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    private static ProcessBuilder shell(String script, List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder("sh", "-c", script, "tablediff").redirectInput(new File("/dev/null"));
        builder.command().addAll(command);
        // NiFi's Expression Language can read the environment, so the credentials stay out of it.
        builder.environment().keySet().removeIf(name -> name.startsWith("TABLEDIFF_"));
        return builder;
    }
}
