package io.tablediff.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Servers;
import io.tablediff.testkit.tables.Sides;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of large generated tables share. */
final class Fixtures {
    static final int BUFFER_MEGABYTES = 512;

    private Fixtures() {}

    static Sides sides(Servers servers, Pairing pairing) throws SQLException {
        assumeTrue(pairing.source.isAvailable() && pairing.target.isAvailable());
        return servers.create(pairing);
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
