package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.testkit.tables.Drift;
import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Servers;
import io.tablediff.testkit.tables.Shape;
import io.tablediff.testkit.tables.Sides;
import io.tablediff.testkit.tables.Site;
import io.tablediff.testkit.tables.Sql;
import io.tablediff.testkit.tables.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sandbox's NiFi exits when its heap runs out, so a run that ends has stayed within it. */
@Tag("slow")
class SmallHeapIT {
    private static final long DIFFERING_ROWS = Long.getLong("tablediff.rows", 10_000_000);
    private static final int VALUE_BYTES = 20_000_000;
    private static final int LARGE_ROWS = 28;

    @TempDir
    Path home;

    @Test
    void rowsThatAllDifferAreComparedAndRepaired() throws IOException, SQLException {
        try (Servers servers = new Servers(Fixtures.BUFFER_MEGABYTES)) {
            Sides sides = Fixtures.sides(servers, Pairing.POSTGRESQL);
            TestTable table = new TestTable(sides, Shape.ORDERS, "orders", DIFFERING_ROWS);
            table.plant(Drift.ALL);

            JsonNode summary = repair(sides, "orders", table.planted());

            assertThat(Fixtures.totals(summary, "sourceRows", "targetRows", "changed", "repairs/applied/changed"))
                    .containsOnly(DIFFERING_ROWS);
            assertThat(table.sidesAreEqual()).isTrue();
        }
    }

    /** Each side holds more than the heap. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "MYSQL_POSTGRESQL"})
    void rowsWithTwentyMegabyteValuesAreComparedAndRepaired(Pairing pairing) throws IOException, SQLException {
        try (Servers servers = new Servers(Fixtures.BUFFER_MEGABYTES)) {
            Sides sides = Fixtures.sides(servers, pairing);
            sides.each(site -> {
                Sql sql = site.sql();
                site.execute(List.of("CREATE TABLE files (id INT PRIMARY KEY, body %s, picture %s)"
                        .formatted(sql.type("CLOB"), sql.type("BLOB"))));
            });
            for (int id = 1; id <= LARGE_ROWS; id++) {
                insert(sides.source(), id, "0");
            }
            // Rows 1 and 2 differ in their last byte, rows 3 and 4 are missing, and there is one too many.
            insert(sides.target(), 1, "1");
            insert(sides.target(), 2, "1");
            for (int id = 5; id <= LARGE_ROWS + 1; id++) {
                insert(sides.target(), id, "0");
            }
            Findings planted = new Findings();
            Map.of(1, "changed", 2, "changed", 3, "sourceOnly", 4, "sourceOnly", LARGE_ROWS + 1, "targetOnly")
                    .forEach((id, kind) -> planted.add(kind, List.of(id.toString())));

            repair(sides, "files", planted);

            String digests = "SELECT id, MD5(body), MD5(picture) FROM files ORDER BY id";
            assertThat(sides.target().database().query(digests))
                    .hasSize(LARGE_ROWS)
                    .isEqualTo(sides.source().database().query(digests));
        }
    }

    private JsonNode repair(Sides sides, String table, Findings planted) throws IOException {
        Launch.Outcome outcome = Pair.of(sides)
                .run("Tables=" + table, "Delete From Target=true", "Max Update Percent=100")
                .repairing()
                .withHome(home)
                .with("TABLEDIFF_HEAP", "512m")
                .into(home.resolve("out"))
                .within(Duration.ofHours(2))
                .finish()
                .expect(0, "repaired");
        assertThat(Findings.in(outcome.results()).verdict(planted)).isEqualTo(Findings.EXACT);
        assertThat(outcome.results().resolve("fix.sql")).isNotEmptyFile();
        return outcome.summary();
    }

    /** Odd rows hold a text, and even rows a binary value. */
    private static void insert(Site site, int id, String lastByte) {
        Sql sql = site.sql();
        String text = "CONCAT(REPEAT(%s, %d), '%s')".formatted(sql.md5("" + id), VALUE_BYTES / 32, lastByte);
        String bytes = sql.pick("CONVERT_TO(%s, 'UTF8')", "%s", "%s").formatted(text);
        String values = id % 2 == 1 ? text + ", NULL" : "NULL, " + bytes;
        site.execute(List.of("INSERT INTO files VALUES (" + id + ", " + values + ")"));
    }
}
