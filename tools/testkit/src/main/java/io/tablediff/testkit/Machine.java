package io.tablediff.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What this machine has installed, and where. */
final class Machine {
    private Machine() {}

    static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    /** There a missing program fails the tests that need it, instead of skipping them. */
    static boolean isContinuousIntegration() {
        return Boolean.parseBoolean(variable("CI").orElse(""));
    }

    /** Root's cache is outside its home, which the unprivileged user that runs PostgreSQL cannot enter. */
    static Path cacheFolder() {
        String fallback = isRoot() ? "/var/cache" : System.getProperty("user.home") + "/.cache";
        return Path.of(variable("XDG_CACHE_HOME").orElse(fallback), "nifi-tablediff");
    }

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** The PATH, then the folders where Debian keeps servers. */
    static List<Path> programFolders() {
        Stream<Path> path = Arrays.stream(variable("PATH").orElse("").split(File.pathSeparator))
                .map(Path::of);
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        Stream<Path> postgresql = Arrays.stream(versions)
                .map(version -> version.toPath().resolve("bin"))
                .sorted(Comparator.reverseOrder());
        return Stream.of(path, postgresql, Stream.of(Path.of("/usr/sbin"), Path.of("/usr/bin")))
                .flatMap(folders -> folders)
                .filter(Path::isAbsolute)
                .toList();
    }

    static Stream<Path> programs(List<Path> folders, String name) {
        return folders.stream().map(folder -> folder.resolve(name)).filter(Files::isExecutable);
    }

    static Optional<Path> program(String name) {
        return programs(programFolders(), name).findFirst();
    }
}
