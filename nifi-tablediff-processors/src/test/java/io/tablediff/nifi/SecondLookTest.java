package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With default settings, a row on its way to the target is neither reported nor written. */
class SecondLookTest {
    private static Tables withDefaults(Engine engine) {
        Tables tables = Tables.on(engine).numbered(100);
        tables.flow().set("Assume Idle Target", "false");
        tables.target().execute("UPDATE t SET v = 0 WHERE id = 1");
        return tables;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void comparingIdleDatabasesTakesNoSecondLook(Engine engine) {
        try (Tables tables = withDefaults(engine)) {
            // The server's own upkeep can count as a write, but not three times in a row.
            assertThat(Stream.generate(tables.flow()::compare)
                            .limit(3)
                            .anyMatch(result -> result.flowFiles("waiting").isEmpty()))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aComparisonWaitsWhileTheTargetIsWritten(Engine engine) {
        try (Tables tables = withDefaults(engine)) {
            TestFlow flow = tables.flow().start(false).trigger();
            tables.target().execute("UPDATE t SET v = 0 WHERE id = 2");
            flow.step();
            tables.target().execute("UPDATE t SET v = id WHERE id IN (1, 2)");

            assertThat(flow.finish().table().status()).isEqualTo(Status.EQUAL);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "H2"})
    void noRowIsWrittenOnFirstSight(Engine engine) {
        try (Tables tables = withDefaults(engine)) {
            TestFlow flow = tables.flow().start(true).trigger().stepFor(Duration.ofSeconds(4));
            assertThat(tables.inTarget("SELECT v FROM t WHERE id = 1")).isEqualTo("[[0]]");

            FlowResult result = flow.finish();

            assertThat(result.table().status()).isEqualTo(Status.REPAIRED);
            assertThat(result.keys("changed")).containsExactly(List.of("1"));
        }
    }
}
