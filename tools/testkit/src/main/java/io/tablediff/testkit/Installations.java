package io.tablediff.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds each engine's programs on the machine, or installs them from conda-forge or Debian. */
final class Installations {
    private static final Map<Engine, Optional<Installation>> FOUND = new EnumMap<>(Engine.class);
    private static final Map<Engine, String> CAUSES = new EnumMap<>(Engine.class);
    private static final String COMPLETE_MARKER = "install-complete";

    private Installations() {}

    static synchronized boolean isAvailable(Engine engine) {
        if (FOUND.computeIfAbsent(engine, Installations::findOrInstall).isPresent()) {
            return true;
        }
        if (Machine.isContinuousIntegration()) {
            throw unavailable(engine);
        }
        return false;
    }

    static synchronized Installation require(Engine engine) {
        return FOUND.computeIfAbsent(engine, Installations::findOrInstall).orElseThrow(() -> unavailable(engine));
    }

    private static IllegalStateException unavailable(Engine engine) {
        return new IllegalStateException(engine.id() + " is not available: " + CAUSES.get(engine));
    }

    private static Optional<Installation> findOrInstall(Engine engine) {
        List<String> causes = new ArrayList<>(List.of("it is not installed"));
        Optional<Installation> installation = find(engine)
                .or(() -> install(engine, Installations::installFromConda, causes))
                .or(() -> install(engine, Installations::installFromDebian, causes));
        if (installation.isEmpty()) {
            CAUSES.put(engine, String.join("; ", causes));
            System.err.println("Skipping " + engine.id() + ": " + CAUSES.get(engine));
        }
        return installation;
    }

    private static Optional<Installation> find(Engine engine) {
        ServerKind kind = ServerKind.of(engine);
        Path prefix = condaPrefix(engine);
        return Installation.find(kind, Machine.programFolders())
                .or(() -> Files.exists(prefix.resolve(COMPLETE_MARKER))
                        ? Installation.find(kind, List.of(prefix.resolve("bin")))
                        : Optional.empty());
    }

    private static Optional<Installation> install(Engine engine, Installer installer, List<String> causes) {
        try (FileChannel lock = FileChannel.open(
                Files.createDirectories(Machine.cacheFolder()).resolve("install.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            // Another JVM may be installing the same engine.
            lock.lock();
            if (find(engine).isEmpty()) {
                installer.install(engine);
            }
            return find(engine);
        } catch (IOException | UncheckedIOException | IllegalStateException e) {
            causes.add(String.valueOf(e instanceof IllegalStateException ? e.getMessage() : e));
            return Optional.empty();
        }
    }

    private static Path condaPrefix(Engine engine) {
        return Machine.cacheFolder().resolve(engine.id());
    }

    private static void installFromConda(Engine engine) throws IOException {
        List<String> packages = ServerKind.of(engine).condaPackages();
        Path micromamba = packageManager("micromamba", packages);
        Path prefix = condaPrefix(engine);
        System.err.println("Installing " + packages + " from conda-forge into " + prefix);
        Folders.delete(prefix);
        Command.of(micromamba)
                .with("create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge")
                .with(
                        "--root-prefix",
                        Machine.cacheFolder().resolve("micromamba").toString())
                .with("--prefix", prefix.toString())
                .with(packages)
                .run();
        Files.createFile(prefix.resolve(COMPLETE_MARKER));
    }

    private static void installFromDebian(Engine engine) throws IOException {
        installDebianPackages(ServerKind.of(engine).debianPackages());
    }

    static void installDebianPackages(List<String> packages) throws IOException {
        Path apt = packageManager("apt-get", packages);
        if (!Machine.isRoot()) {
            throw new IllegalStateException("only root can run apt-get install " + String.join(" ", packages));
        }
        System.err.println("Installing " + packages + " with apt-get");
        Command.of(apt).with("update").run();
        Command install = Command.of(apt)
                .with("install", "--yes", "--no-install-recommends")
                .with(packages)
                .environment("DEBIAN_FRONTEND", "noninteractive");
        withoutStartingServices(install);
    }

    /** Debian starts a server as it installs it, unless this script forbids that. An existing policy is kept. */
    private static void withoutStartingServices(Command install) throws IOException {
        Path policy = Path.of("/usr/sbin/policy-rc.d");
        if (Files.exists(policy)) {
            install.run();
            return;
        }
        AutoCloseable removal = () -> Files.deleteIfExists(policy);
        ExitCleanup.add(removal);
        try {
            Files.writeString(policy, "#!/bin/sh\nexit 101\n");
            Files.setPosixFilePermissions(policy, PosixFilePermissions.fromString("rwxr-xr-x"));
            install.run();
        } finally {
            Files.deleteIfExists(policy);
            ExitCleanup.remove(removal);
        }
    }

    private static Path packageManager(String name, List<String> packages) {
        if (packages.isEmpty()) {
            throw new IllegalStateException(name + " has no package for it");
        }
        return Machine.program(name).orElseThrow(() -> new IllegalStateException(name + " is not on the PATH"));
    }

    private interface Installer {
        void install(Engine engine) throws IOException;
    }
}
