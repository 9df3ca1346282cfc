package io.tablediff.testkit;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Closes what is still open when the JVM ends, also on Ctrl-C. */
final class ExitCleanup {
    private static final Set<AutoCloseable> OPEN = ConcurrentHashMap.newKeySet();
    private static volatile boolean running;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(ExitCleanup::closeAll, "testkit-cleanup"));
    }

    private ExitCleanup() {}

    static void add(AutoCloseable resource) {
        OPEN.add(resource);
        if (running) {
            close(resource);
            throw new IllegalStateException("The JVM is ending");
        }
    }

    static void remove(AutoCloseable resource) {
        OPEN.remove(resource);
    }

    static boolean isRunning() {
        return running;
    }

    private static void closeAll() {
        running = true;
        OPEN.forEach(ExitCleanup::close);
    }

    private static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            System.err.println("Could not clean up " + resource + ": " + e);
        }
    }
}
