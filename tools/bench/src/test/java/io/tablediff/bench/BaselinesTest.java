package io.tablediff.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.testkit.tables.Drift;
import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Pairing;
import io.tablediff.testkit.tables.Servers;
import io.tablediff.testkit.tables.Shape;
import io.tablediff.testkit.tables.Sides;
import io.tablediff.testkit.tables.TestTable;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BaselinesTest {
    private static final int THREADS = 2;
    private static final int BUFFER_MEGABYTES = 512;

    @ParameterizedTest
    @CsvSource({
        "MYSQL_POSTGRESQL, WIDE",
        "MYSQL_POSTGRESQL, UUID",
        "MYSQL_POSTGRESQL, LARGE",
        "MARIADB, COMPOSITE",
        "H2, UUID",
        "H2, LARGE"
    })
    void findAndMendWhatIsPlanted(Pairing pairing, Shape shape) throws SQLException {
        try (Servers servers = new Servers(BUFFER_MEGABYTES)) {
            TestTable table = new TestTable(
                    sides(servers, pairing), shape, "items", shape == Shape.LARGE ? 100 : Shape.FEWEST_ROWS);
            table.plant(Drift.PERCENT);
            assertThat(table.sidesAreEqual()).isFalse();
            assertThat(Bisection.run(table, THREADS).verdict()).isEqualTo(Findings.EXACT);

            BareWrites.run(table, THREADS);

            assertThat(table.sidesAreEqual()).isTrue();
            assertThat(Bisection.run(table, THREADS).verdict()).startsWith("WRONG");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ORDERS", "UUID", "COMPOSITE"})
    void bisectATableThatIsTooLargeToDownload(Shape shape) throws SQLException {
        try (Servers servers = new Servers(BUFFER_MEGABYTES)) {
            TestTable table = new TestTable(sides(servers, Pairing.MYSQL_POSTGRESQL), shape, "items", 17_000);
            table.plant(Drift.SCATTERED);
            assertThat(new Findings().verdict(table.planted()))
                    .isEqualTo("WRONG: 0 of 90 source rows, 0 of 90 target rows");
            assertThat(Bisection.run(table, THREADS).verdict()).isEqualTo(Findings.EXACT);

            table.plant(Drift.NONE);

            assertThat(table.sidesAreEqual()).isTrue();
        }
    }

    private static Sides sides(Servers servers, Pairing pairing) throws SQLException {
        assumeTrue(pairing.source.isAvailable() && pairing.target.isAvailable());
        return servers.create(pairing);
    }
}
