package io.tablediff.bench;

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
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ManyTablesIT {
    private static final int TABLES = 1000;

    @Test
    void aThousandTablesFitTheStateAndResumeAfterAKill() throws IOException, SQLException {
        try (Servers servers = new Servers(Fixtures.BUFFER_MEGABYTES);
                Product product = Fixtures.product("1g")) {
            Sides sides = Fixtures.sides(servers, Pairing.POSTGRESQL);
            SmallTables tables = SmallTables.create(sides, TABLES);
            RunRequest request = Product.request(Product.COMPARE, sides, List.of("Tables=" + SmallTables.PATTERN));
            NiFiServer server = product.server();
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
                    Duration.ofMinutes(10),
                    () -> Fixtures.liveRun(flow).path("settledChunks").asInt() > TABLES / 3);
            JsonNode interrupted = Fixtures.liveRun(flow);
            server.kill();
            StateSizes sizes = StateSizes.read(server.home(), service);
            Sample resumed = product.run(request, tables.planted());

            JsonNode summary = product.results().summary();
            assertThat(resumed.verdict()).isEqualTo(Findings.EXACT);
            assertThat(summary.path("run")).isEqualTo(interrupted.path("id"));
            assertThat(summary.path("resumedChunks").asInt())
                    .isBetween(interrupted.path("settledChunks").asInt(), TABLES - 1);
            assertThat(summary.path("tables").findValuesAsText("status"))
                    .hasSize(TABLES)
                    .containsOnly("equal", "different");
            long rows = (long) TABLES * SmallTables.ROWS;
            assertThat(Fixtures.totals(summary, "sourceRows", "targetRows", "changed", "sourceOnly", "targetOnly"))
                    .containsExactly(rows, rows, TABLES / 10L, 0L, 0L);

            product.server().kill();
            sizes = sizes.max(StateSizes.read(server.home(), service));

            assertThat(sizes.mostEntries()).isPositive();
            assertThat(sizes.longestValue()).isLessThan(65_535);
            assertThat(sizes.mostBytes()).isLessThan(1_000_000);
        }
    }
}
