package io.tablediff.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine's Chromium and its WebDriver server. */
public record Chromium(Path browser, Path driver) {
    /** Installs Debian's if there is none. Empty where that cannot be done, but under CI that is an error. */
    public static synchronized Optional<Chromium> findOrInstall() {
        try {
            if (find().isEmpty()) {
                Installations.installDebianPackages(List.of("chromium", "chromium-driver"));
            }
            return Optional.of(find().orElseThrow(() -> new IllegalStateException("it is not on the PATH")));
        } catch (IOException | IllegalStateException e) {
            if (Machine.isContinuousIntegration()) {
                throw new IllegalStateException("chromium is not available: " + e.getMessage(), e);
            }
            System.err.println("Skipping chromium: " + e.getMessage());
            return Optional.empty();
        }
    }

    /** For a headless browser that reaches loopback and nothing else. */
    public List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (Machine.isRoot()) {
            // Chromium does not start as root with its sandbox on.
            arguments.add("--no-sandbox");
        }
        return arguments;
    }

    private static Optional<Chromium> find() {
        return Stream.of("chromium", "chromium-browser", "google-chrome")
                .flatMap(name -> Machine.program(name).stream())
                .findFirst()
                .flatMap(browser -> Machine.program("chromedriver").map(driver -> new Chromium(browser, driver)));
    }
}
