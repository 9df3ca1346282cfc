package io.tablediff.launcher.cli;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.Interruption;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** One command's exclusive use of a NiFi home. A NiFi that it starts ends with it, also on Ctrl-C, unless it is kept. */
final class Sandbox implements Closeable {
    private final NiFiHome home;
    private final FileChannel lock;
    private final DeadManSwitch deadManSwitch;
    private boolean stopAtEnd;

    Sandbox(NiFiHome home) throws IOException {
        this.home = home;
        deadManSwitch = new DeadManSwitch(home);
        Folders.createPrivate(home.folder());
        lock = openLock(home);
        // The last command's switch takes the lock for a moment, which is not worth a message.
        if (!Wait.atMost(Duration.ofSeconds(1), () -> lock.tryLock() != null)) {
            System.err.println("Waiting for another command that uses " + home.folder());
            lock.lock();
        }
        deadManSwitch.tripIfArmed();
    }

    /** The file whose lock a command holds. The system releases it however the command ends. */
    static FileChannel openLock(NiFiHome home) throws IOException {
        return FileChannel.open(
                home.folder().resolve("lock"),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** The home of every command but demo. */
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

    /** The NiFi that runs already, or else a new one. One that runs an earlier build is restarted, and stays kept. */
    NiFiServer server(NiFiOptions.Access access) throws IOException {
        Optional<NiFiServer> running = NiFiServer.find(home);
        boolean kept = running.isPresent() && running.get().awaitReady();
        if (kept && home.hasCurrentNar()) {
            return running.get();
        }
        NiFiOptions options = NiFiOptions.fromEnvironment(access, running.flatMap(NiFiServer::heap));
        if (kept) {
            System.err.println("Stopping the sandbox's NiFi, which runs an earlier build. Its state stays.");
            running.get().stop();
        }
        System.err.println("Starting NiFi in " + home.folder());
        stopAtEnd = true;
        NiFiServer server = NiFiServer.start(home, options);
        stopAtEnd = !kept;
        return server;
    }

    /** Sees to it that no flow goes on writing rows if this process is killed. */
    void stopFlowsIfKilled() throws IOException {
        deadManSwitch.arm(stopAtEnd);
    }

    void keep() {
        stopAtEnd = false;
    }

    @Override
    public void close() throws IOException {
        Interruption.deferDuring(() -> {
            try (lock) {
                if (stopAtEnd) {
                    stop(home);
                }
                deadManSwitch.disarm();
            }
        });
    }

    private static NiFiHome home(String name) {
        Checkout checkout = Checkout.current();
        String chosen = System.getenv().getOrDefault("TABLEDIFF_HOME", "");
        return new NiFiHome(
                checkout, (chosen.isBlank() ? checkout.root().resolve(".tablediff") : Path.of(chosen)).resolve(name));
    }
}
