package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Servers;
import io.tablediff.testkit.tables.Sides;
import io.tablediff.testkit.tables.SmallTables;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ManyTablesIT {
    private static final int TABLES = Integer.getInteger("tablediff.tables", 10_000);
    private static final Duration PATIENCE = Duration.ofHours(1);

    @Test
    void manyTablesFitTheStateAndResumeAfterAKill() throws IOException, SQLException {
        try (Servers servers = new Servers(Fixtures.BUFFER_MEGABYTES)) {
            Sides sides = Fixtures.sides(servers, Pairing.POSTGRESQL);
            SmallTables tables = SmallTables.create(sides, TABLES);
            Pair pair = Pair.of(sides);
            String selection = "Tables=" + SmallTables.PATTERN;
            // The sizes are read from NiFi's journals, which must hold no other test's state.
            SharedSandbox.importAnew(SharedSandbox.template("compare"));
            RunRequest request = pair.request("compare", selection);
            NiFiServer server = SharedSandbox.server();
            Run first = new Run(server, request);
            first.prepare();
            Flow flow = first.flow();
            String service = flow.services().list().stream()
                    .filter(each -> each.name().equals(Run.SERVICE))
                    .findFirst()
                    .orElseThrow()
                    .id();

            flow.start(name -> !name.equals(Run.GENERATOR));
            flow.runOnce(Run.GENERATOR);
            Wait.until(
                    "a third of the tables are done",
                    PATIENCE,
                    () -> Activity.of(flow).settledChunks() > TABLES / 3);
            Activity interrupted = Activity.of(flow);
            server.kill();
            StateSizes sizes = StateSizes.read(server.home(), service);
            Launch.Outcome resumed =
                    pair.run(selection).within(PATIENCE).finish().expect(1, "different");

            JsonNode summary = resumed.summary();
            assertThat(Findings.in(resumed.results()).verdict(tables.planted())).isEqualTo(Findings.EXACT);
            assertThat(summary.path("run").asText()).isEqualTo(interrupted.liveRun());
            assertThat(summary.path("resumedChunks").asInt()).isBetween(interrupted.settledChunks(), TABLES - 1);
            assertThat(summary.path("tables").findValuesAsText("status"))
                    .hasSize(TABLES)
                    .containsOnly("equal", "different");
            long rows = (long) TABLES * SmallTables.ROWS;
            assertThat(Fixtures.totals(summary, "sourceRows", "targetRows", "changed", "sourceOnly", "targetOnly"))
                    .containsExactly(rows, rows, Math.ceilDiv(TABLES, 10L), 0L, 0L);

            SharedSandbox.server().kill();
            sizes = sizes.max(StateSizes.read(server.home(), service));

            assertThat(sizes.mostEntries()).isPositive();
            assertThat(sizes.longestValue()).isLessThan(65_535);
            assertThat(sizes.mostBytes()).isLessThan(1_000_000);
        }
    }
}
