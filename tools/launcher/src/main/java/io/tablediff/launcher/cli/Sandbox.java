package io.tablediff.launcher.cli;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/** One command's exclusive use of a NiFi home. A NiFi that it starts ends with it, also on Ctrl-C, unless it is kept. */
final class Sandbox implements Closeable {
    private final NiFiHome home;
    private final FileChannel lock;
    private volatile boolean stopAtEnd;

    Sandbox(NiFiHome home) throws IOException {
        this.home = home;
        lock = FileChannel.open(
                Folders.createPrivate(home.folder()).resolve("lock"),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        if (lock.tryLock() == null) {
            System.err.println("Waiting for another command that uses " + home.folder());
            lock.lock();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::closeOnExit));
    }

    /** The home of run, up and down. */
    static NiFiHome mainHome() {
        return home("nifi");
    }

    /** The demo has a NiFi of its own, since it may be served without a login. */
    static NiFiHome demoHome() {
        return home("demo");
    }

    /** Ends the NiFi of a home, even while a command uses it. False when none ran. */
    static boolean stop(NiFiHome home) throws IOException {
        Optional<NiFiServer> server = NiFiServer.find(home);
        if (server.isPresent()) {
            server.get().stop();
        }
        return server.isPresent();
    }

    /** The NiFi that runs already, or else a new one. */
    NiFiServer server(NiFiOptions.Access access) throws IOException {
        Optional<NiFiServer> running = NiFiServer.find(home);
        if (running.isPresent() && running.get().awaitReady()) {
            if (!home.hasCurrentNar()) {
                System.err.println("The sandbox runs an earlier build. Restart it with: tablediff down; tablediff up");
            }
            return running.get();
        }
        NiFiOptions options = NiFiOptions.fromEnvironment(access);
        System.err.println("Starting NiFi in " + home.folder());
        stopAtEnd = true;
        return NiFiServer.start(home, options);
    }

    void keep() {
        stopAtEnd = false;
    }

    @Override
    public synchronized void close() throws IOException {
        try (lock) {
            if (stopAtEnd) {
                stopAtEnd = false;
                stop(home);
            }
        }
    }

    private void closeOnExit() {
        try {
            close();
        } catch (IOException e) {
            System.err.println("NiFi could not be stopped: " + e);
        }
    }

    private static NiFiHome home(String name) {
        Checkout checkout = Checkout.current();
        String chosen = System.getenv().getOrDefault("TABLEDIFF_HOME", "");
        return new NiFiHome(
                checkout, (chosen.isBlank() ? checkout.root().resolve(".tablediff") : Path.of(chosen)).resolve(name));
    }
}
