package io.tablediff.launcher.nifi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.Detached;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A running NiFi process. It outlives the JVM that started it, until {@link #stop()}. */
public final class NiFiServer {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(20);

    private final NiFiHome home;
    private final ProcessHandle process;

    private NiFiServer(NiFiHome home, ProcessHandle process) {
        this.home = home;
        this.process = process;
    }

    /** The NiFi that runs in this home, which may still be starting. */
    public static Optional<NiFiServer> find(NiFiHome home) throws IOException {
        if (!Files.exists(pidFile(home))) {
            return Optional.empty();
        }
        return ProcessHandle.of(Long.parseLong(Files.readString(pidFile(home)).strip()))
                .map(process -> new NiFiServer(home, process))
                .filter(NiFiServer::isAlive);
    }

    /** Starts a NiFi in a home where none runs, and returns once it serves requests. */
    public static NiFiServer start(NiFiHome home, NiFiOptions options) throws IOException {
        home.install(options);
        Path console = home.logs().resolve("console.log");
        Folders.writePrivate(console, new byte[0]);
        ProcessBuilder builder = Detached.process(command(home, options))
                .directory(home.folder().toFile())
                .redirectOutput(console.toFile())
                .redirectErrorStream(true);
        Process process = builder.start();
        Folders.writePrivate(pidFile(home), Long.toString(process.pid()).getBytes(UTF_8));

        NiFiServer server = new NiFiServer(home, process.toHandle());
        if (!Wait.atMost(START_LIMIT, () -> !process.isAlive() || server.isReady()) || !process.isAlive()) {
            process.destroyForcibly();
            throw new LauncherException("NiFi did not start. See the logs in " + home.logs());
        }
        return server;
    }

    /** Waits out a start that is under way. False when the process ended instead. */
    public boolean awaitReady() throws IOException {
        Wait.until("NiFi (pid " + pid() + ") answers", START_LIMIT, () -> !isAlive() || isReady());
        return isAlive();
    }

    public NiFiHome home() {
        return home;
    }

    public long pid() {
        return process.pid();
    }

    /** The size that it was started with, as -Xmx takes it. */
    public Optional<String> heap() {
        return process.info().arguments().stream()
                .flatMap(Stream::of)
                .filter(argument -> argument.startsWith("-Xmx"))
                .map(argument -> argument.substring("-Xmx".length()))
                .findFirst();
    }

    public URI canvas() throws IOException {
        return home.address().resolve("/nifi/");
    }

    public NiFiClient client() throws IOException {
        return new NiFiClient(home.address(), home.identity());
    }

    /** Goes by the command line, since a pid may have passed to another program, and a zombie counts as alive. */
    public boolean isAlive() {
        return process.info().commandLine().orElse("").contains(propertiesArgument(home));
    }

    /** Shuts down in good order, or by force when that takes too long. */
    public void stop() throws IOException {
        if (isAlive()) {
            process.destroy();
        }
        if (!Wait.atMost(STOP_LIMIT, () -> !isAlive())) {
            kill();
        }
        Files.deleteIfExists(pidFile(home));
    }

    /** Ends the process as kill -9 does. */
    public void kill() throws IOException {
        process.destroyForcibly();
        Wait.until("NiFi (pid " + pid() + ") has ended", STOP_LIMIT, () -> !isAlive());
    }

    /** The management server opens its port last, after the flow is loaded and the REST API is up. */
    private boolean isReady() throws IOException {
        HttpURLConnection health = (HttpURLConnection) URI.create("http://" + home.managementAddress() + "/health")
                .toURL()
                .openConnection(Proxy.NO_PROXY);
        health.setConnectTimeout(2000);
        health.setReadTimeout(5000);
        try {
            return health.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notYet) {
            return false;
        } finally {
            health.disconnect();
        }
    }

    private static List<String> command(NiFiHome home, NiFiOptions options) throws IOException {
        return List.of(
                Detached.jdkTool("java"),
                propertiesArgument(home),
                "-Dorg.apache.nifi.management.server.address=" + home.managementAddress(),
                "-Xms" + options.heap(),
                "-Xmx" + options.heap(),
                // No concurrent collector threads to compete with the comparison for few cores.
                "-XX:+UseParallelGC",
                // A NiFi that ran out of heap can stand still for ever; a dead one is noticed, and resumes.
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.awt.headless=true",
                "-classpath",
                home.conf() + File.pathSeparator + home.checkout().libraries() + "/*",
                "org.apache.nifi.NiFi");
    }

    private static String propertiesArgument(NiFiHome home) {
        return "-Dnifi.properties.file.path=" + home.propertiesFile();
    }

    private static Path pidFile(NiFiHome home) {
        return home.folder().resolve("nifi.pid");
    }
}
