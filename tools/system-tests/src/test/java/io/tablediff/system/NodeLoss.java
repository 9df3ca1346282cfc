package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Component;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiClient;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.testkit.tables.Drift;
import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Servers;
import io.tablediff.testkit.tables.Shape;
import io.tablediff.testkit.tables.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;

/** The body of {@link ClusterIT}, as a program for a network namespace. It takes a folder and a number of rows. */
public final class NodeLoss {
    private static final int CHUNKS = 100;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private NodeLoss() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        long rows = Long.parseLong(arguments[1]);
        // The limit on rows keeps the run going long enough to lose a node in its middle.
        String[] settings = {
            "Tables=orders", "Chunk Size=" + rows / CHUNKS, "Max Rows Per Second=2000", "Delete From Target=true"
        };
        try (Servers servers = new Servers(Fixtures.BUFFER_MEGABYTES);
                Cluster cluster = new Cluster(Path.of(arguments[0]))) {
            TestTable table = new TestTable(servers.create(Pairing.POSTGRESQL), Shape.ORDERS, "orders", rows);
            table.plant(Drift.PERCENT);
            NiFiServer primary = cluster.join();
            NiFiServer survivor = cluster.join();
            assertThat(Cluster.isPrimary(primary)).isTrue();
            Run run = new Run(survivor, Pair.of(table.sides).request("compare-and-repair", settings));
            run.prepare();
            Flow flow = run.flow();
            NiFiClient client = survivor.client();

            startWithOneTick(client, flow);
            Wait.until(
                    "both nodes have checksummed chunks",
                    PATIENCE,
                    () -> chunksByNode(client).stream()
                                    .filter(chunks -> chunks >= 5)
                                    .count()
                            == 2);
            Wait.until("chunks are repaired", PATIENCE, () -> Activity.of(flow).settledChunks() >= 10);
            Activity interrupted = Activity.of(flow);
            primary.kill();
            assertThat(interrupted.settledChunks())
                    .as("chunks settled at the kill")
                    .isBetween(10, CHUNKS - 1);

            Path runs = survivor.home().results();
            ResultFolder results = new ResultFolder(runs.resolve(interrupted.liveRun()));
            Wait.until(
                    "the run is reported",
                    PATIENCE,
                    () -> Files.exists(results.path().resolve("summary.json")));
            check(results, table);
            Wait.until(
                    "the survivor is the primary node",
                    PATIENCE,
                    () -> answers(() -> Cluster.isPrimary(survivor)
                            && Activity.of(flow).liveRun().isEmpty()));
            assertThat(Folders.list(runs, "*")).as("runs").containsExactly(results.path());
        }
    }

    private static void check(ResultFolder results, TestTable table) throws IOException {
        JsonNode summary = results.summary();
        long missing = table.rows / 1000;

        assertThat(results.status()).as("%s", summary).isEqualTo("repaired");
        assertThat(Fixtures.totals(summary, "sourceRows", "targetRows", "changed", "sourceOnly", "targetOnly"))
                .containsExactly(table.rows - missing, table.rows - missing, 8 * missing, missing, missing);
        assertThat(table.sidesAreEqual()).isTrue();
        Wait.until(
                "the differences are written",
                PATIENCE,
                () -> Files.exists(results.path().resolve("differences.jsonl")));
        // The differences wait on one node. If that was the lost one, the summary has to say so.
        if (!summary.path("notes").toString().contains("its files are not whole")) {
            assertThat(Findings.in(results.path()).verdict(table.planted())).isEqualTo(Findings.EXACT);
        }
    }

    /** Moves the template's nightly tick to a few seconds from now. */
    private static void startWithOneTick(NiFiClient client, Flow flow) throws IOException {
        flow.start(name -> !name.equals(Run.GENERATOR));
        Component generator = flow.processors().stream()
                .filter(each -> each.name().equals(Run.GENERATOR))
                .findFirst()
                .orElseThrow();
        String tick = LocalTime.now().plusSeconds(10).format(DateTimeFormatter.ofPattern("s m H '* * ?'"));
        client.put(
                "/processors/" + generator.id(),
                Map.of(
                        "revision",
                        generator.entity().path("revision"),
                        "component",
                        Map.of("id", generator.id(), "config", Map.of("schedulingPeriod", tick))));
        flow.enable();
        flow.start(Run.GENERATOR::equals);
    }

    private static List<Long> chunksByNode(NiFiClient client) throws IOException {
        return client.get("/counters?nodewise=true")
                .at("/counters/nodeSnapshots")
                .valueStream()
                .map(node -> node.at("/snapshot/counters")
                        .valueStream()
                        .filter(counter -> counter.path("name").asText().equals("Chunks Checksummed"))
                        .mapToLong(counter -> counter.path("valueCount").asLong())
                        .max()
                        .orElse(0))
                .toList();
    }

    /** The REST API refuses requests until the cluster has given up on the lost node. */
    private static boolean answers(Wait.Condition condition) throws IOException {
        try {
            return condition.holds();
        } catch (LauncherException notYet) {
            return false;
        }
    }
}
