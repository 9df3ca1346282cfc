package io.tablediff.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Database;
import io.tablediff.launcher.run.Drivers;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Sides;
import io.tablediff.testkit.tables.Site;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A private NiFi that runs the shipped templates. It ends with this JVM at the latest. */
final class Product implements Closeable {
    static final String COMPARE = "compare";
    static final String REPAIR = "compare-and-repair";

    private final Path folder = Files.createTempDirectory("tablediff-bench-");
    private final NiFiHome home = new NiFiHome(Checkout.current(), folder.resolve("nifi"));
    private final ResultFolder results = new ResultFolder(folder.resolve("results"));
    private final Set<Template> inUse = new HashSet<>();
    private final NiFiOptions options;

    Product(NiFiOptions options) throws IOException {
        this.options = options;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    static RunRequest request(String template, Sides sides, List<String> settings) throws IOException {
        Checkout checkout = Checkout.current();
        return RunRequest.of(
                Template.read(checkout.template(template)),
                database(sides.source()),
                database(sides.target()),
                new Drivers(checkout, ""),
                settings);
    }

    /** How many tasks the template gives a processor. */
    static int tasks(String processor) throws IOException {
        return Template.read(Checkout.current().template(REPAIR))
                .definition()
                .at("/flowContents/processors")
                .valueStream()
                .filter(component -> component.path("name").asText().equals(processor))
                .findFirst()
                .orElseThrow()
                .path("concurrentlySchedulableTaskCount")
                .asInt();
    }

    /** A private folder, deleted at the end. */
    Path folder() {
        return folder;
    }

    /** The files of the last run. */
    ResultFolder results() {
        return results;
    }

    /** Starts NiFi unless it is running. */
    NiFiServer server() throws IOException {
        Optional<NiFiServer> running = NiFiServer.find(home);
        return running.isPresent() ? running.get() : NiFiServer.start(home, options);
    }

    Sample run(RunRequest request, Findings planted) throws IOException {
        inUse.add(request.template());
        String id = new Run(server(), request).execute(results, System.err::println);
        Folders.delete(home.folder().resolve("results").resolve(id));
        JsonNode summary = results.summary();
        long written = 0;
        for (Path file : Folders.list(results.path(), "{summary.json,report.html,differences.jsonl,fix.sql}")) {
            written = Math.max(
                    written,
                    Files.size(file) == 0 ? 0 : Files.getLastModifiedTime(file).toMillis());
        }
        long startedAt = Instant.parse(summary.path("startedAt").asText()).toEpochMilli();
        String verdict = results.status().matches("failed|incomplete")
                ? Sample.FAILED + summary.findValuesAsText("error")
                : Findings.in(results.path()).verdict(planted);
        return new Sample(summary.path("elapsedMillis").asLong(), OptionalLong.of(written - startedAt), verdict);
    }

    void closePools() throws IOException {
        if (NiFiServer.find(home).isPresent()) {
            for (Template template : inUse) {
                Flow flow = new Canvas(server().client()).open(template);
                flow.stop();
                flow.services().disable(service -> true);
            }
        }
        inUse.clear();
    }

    @Override
    public synchronized void close() {
        try {
            Optional<NiFiServer> running = NiFiServer.find(home);
            if (running.isPresent()) {
                running.get().kill();
            }
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The sandbox takes H2 only as a file. This JVM holds that open, so H2 serves it to NiFi over TCP by itself. */
    private static Database database(Site site) {
        return Database.of(
                site.engine() == Engine.H2 ? site.database().url() : site.url(),
                site.database().user(),
                site.database().password());
    }
}
