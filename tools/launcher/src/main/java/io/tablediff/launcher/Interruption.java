package io.tablediff.launcher;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;

/** Turns Ctrl-C and SIGTERM into an interrupt of the command's thread, so that it ends as it does after any failure. */
public final class Interruption implements AutoCloseable {
    private static final Object DEFERRAL = new Object();

    private final CountDownLatch ended = new CountDownLatch(1);

    /** Work that must not be cut short. */
    public interface Cleanup {
        void run() throws IOException;
    }

    /** From now on a signal interrupts this thread, and the JVM exits only after {@link #close()}. */
    public Interruption() {
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruptAndAwait(command)));
    }

    /** Runs to its end, whether a signal has come before or comes meanwhile. */
    public static void deferDuring(Cleanup cleanup) throws IOException {
        synchronized (DEFERRAL) {
            boolean interrupted = Thread.interrupted();
            try {
                cleanup.run();
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    @Override
    public void close() {
        ended.countDown();
    }

    private void interruptAndAwait(Thread command) {
        synchronized (DEFERRAL) {
            command.interrupt();
        }
        try {
            ended.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
