package io.tablediff.bench;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.run.Run;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Servers;
import io.tablediff.testkit.tables.Sides;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

final class Fixtures {
    static final ObjectMapper JSON = new ObjectMapper();
    static final int BUFFER_MEGABYTES = 512;

    private Fixtures() {}

    static Product product(String heap) throws IOException {
        return new Product(new NiFiOptions(heap, NiFiOptions.Access.CLIENT_CERTIFICATE, Map.of()));
    }

    static Sides sides(Servers servers, Pairing pairing) throws SQLException {
        assumeTrue(pairing.source.isAvailable() && pairing.target.isAvailable());
        return servers.create(pairing);
    }

    /** The checkpoint's entry for the unfinished run, which has no fields when there is none. */
    static JsonNode liveRun(Flow flow) throws IOException {
        return JSON.readTree(flow.services().state(Run.SERVICE).getOrDefault("active", "{}"));
    }

    /** Fields of a summary, each added up over its tables. */
    static List<Long> totals(JsonNode summary, String... fields) {
        return Stream.of(fields)
                .map(field -> summary.path("tables")
                        .valueStream()
                        .mapToLong(table -> table.requiredAt("/" + field).asLong())
                        .sum())
                .toList();
    }
}
