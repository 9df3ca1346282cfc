package io.tablediff.launcher.run;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/**
 * Finds the JDBC driver for a URL.
 *
 * @param userPath jars and folders of jars, separated as in a class path; they go before the sandbox's own drivers
 */
public record Drivers(Checkout checkout, String userPath) {
    /** What a NiFi connection pool needs to load a driver. */
    public record Choice(String className, String location) {}

    private record Bundled(String prefix, String className, String jar) {}

    private static final List<Bundled> BUNDLED = List.of(
            new Bundled("jdbc:postgresql:", "org.postgresql.Driver", "postgresql.jar"),
            new Bundled("jdbc:mysql:", "com.mysql.cj.jdbc.Driver", "mysql-connector-j.jar"),
            new Bundled("jdbc:mariadb:", "org.mariadb.jdbc.Driver", "mariadb-java-client.jar"),
            new Bundled("jdbc:h2:", "org.h2.Driver", "h2.jar"),
            new Bundled("jdbc:hsqldb:", "org.hsqldb.jdbc.JDBCDriver", "hsqldb.jar"));

    public static Drivers fromEnvironment(Checkout checkout) {
        return new Drivers(checkout, System.getenv().getOrDefault("TABLEDIFF_DRIVERS", ""));
    }

    public Choice forUrl(String url) throws IOException {
        return fromUser(url)
                .or(() -> BUNDLED.stream()
                        .filter(driver -> url.startsWith(driver.prefix()))
                        .map(driver -> new Choice(
                                driver.className(),
                                checkout.drivers().resolve(driver.jar()).toString()))
                        .findFirst())
                .orElseThrow(() -> new LauncherException("No JDBC driver takes URLs that start with "
                        + url.replaceFirst("(?s)^(jdbc:\\w*:?).*", "$1") + " Name its jar in TABLEDIFF_DRIVERS."));
    }

    private Optional<Choice> fromUser(String url) throws IOException {
        List<Path> jars = userJars();
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            urls.add(jar.toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                if (driver.acceptsURL(url)) {
                    String location = jars.stream().map(Path::toString).collect(Collectors.joining(","));
                    return Optional.of(new Choice(driver.getClass().getName(), location));
                }
            }
            return Optional.empty();
        } catch (SQLException | ServiceConfigurationError | LinkageError e) {
            throw new LauncherException("A driver in TABLEDIFF_DRIVERS cannot be loaded", e);
        }
    }

    private List<Path> userJars() throws IOException {
        List<Path> jars = new ArrayList<>();
        for (String entry : userPath.split(File.pathSeparator, -1)) {
            if (entry.isBlank()) {
                continue;
            }
            Path path = Path.of(entry.strip()).toAbsolutePath();
            if (!Files.exists(path)) {
                throw new LauncherException("TABLEDIFF_DRIVERS names " + path + ", which does not exist");
            }
            jars.addAll(Files.isDirectory(path) ? Folders.list(path, "*.jar") : List.of(path));
        }
        return jars;
    }
}
