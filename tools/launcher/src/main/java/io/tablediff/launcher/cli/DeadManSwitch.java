package io.tablediff.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Detached;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Stops the flows of a launcher that was killed. A command that writes rows leaves a file in the sandbox until it has
 * ended in good order, and starts a small process that waits for the sandbox's lock. Whoever gets the lock next, that
 * process or another command, and still finds the file, knows that nobody watches the flows.
 */
record DeadManSwitch(NiFiHome home) {
    private static final String STOP_NIFI = "stop NiFi";
    private static final String STOP_FLOWS = "stop the flows";

    /** The arguments are the checkout and the sandbox's folder. */
    public static void main(String[] arguments) throws IOException {
        NiFiHome home = new NiFiHome(new Checkout(Path.of(arguments[0])), Path.of(arguments[1]));
        try (FileChannel lock = Sandbox.openLock(home)) {
            lock.lock();
            new DeadManSwitch(home).tripIfArmed();
        }
    }

    /** @param stopNiFi whether NiFi was started for this command alone */
    void arm(boolean stopNiFi) throws IOException {
        Folders.writePrivate(file(), (stopNiFi ? STOP_NIFI : STOP_FLOWS).getBytes(UTF_8));
        Detached.startOrphan(List.of(
                Detached.jdkTool("java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx64m",
                "-classpath",
                System.getProperty("java.class.path"),
                DeadManSwitch.class.getName(),
                home.checkout().root().toString(),
                home.folder().toString()));
    }

    void disarm() throws IOException {
        Files.deleteIfExists(file());
    }

    /** Only for the holder of the sandbox's lock. */
    void tripIfArmed() throws IOException {
        if (!Files.exists(file())) {
            return;
        }
        Optional<NiFiServer> server = NiFiServer.find(home);
        if (server.isPresent()) {
            if (Files.readString(file()).equals(STOP_NIFI)) {
                server.get().stop();
            } else if (server.get().awaitReady()) {
                new Canvas(server.get().client()).requestStop();
            }
        }
        disarm();
    }

    private Path file() {
        return home.folder().resolve("if-killed");
    }
}
