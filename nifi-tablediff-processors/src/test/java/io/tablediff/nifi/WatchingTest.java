package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.testkit.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.util.MockComponentLog;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator sees while a run goes on. */
class WatchingTest {
    @Test
    void progressComesEveryIntervalOfRows() {
        try (Tables tables = Tables.on(Engine.H2).numbered(100)) {
            TestFlow flow = tables.flow()
                    .set("Chunk Size", "10")
                    .set("Progress Interval", "30 rows")
                    .start(false)
                    .trigger();
            for (int chunk = 0; chunk < 9; chunk++) {
                flow.step().report();
            }
            List<MockFlowFile> progress = flow.finish().flowFiles("progress");
            assertThat(progress)
                    .map(file -> file.getAttribute("tablediff.rows") + " " + file.getAttribute("tablediff.percent"))
                    .containsExactly("30 30", "60 60", "90 90");
            assertThat(progress)
                    .allMatch(file -> Long.parseLong(file.getAttribute("tablediff.rows.per.second")) > 0
                            && !file.getAttribute("tablediff.seconds.left").isEmpty());
            assertThat(flow.runnerOf("Progress Interval").getCounterValue("Rows Compared"))
                    .isEqualTo(90);
        }
    }

    @Test
    void stackTracesAreLoggedOnlyAtDebugLevel() {
        try (Tables tables = Tables.on(Engine.H2).numbered(1)) {
            tables.flow().apply("broken");
            MockComponentLog log = tables.flow().runnerOf("Dry Run").getLogger();
            assertThat(log.getErrorMessages())
                    .singleElement()
                    .matches(message -> message.getThrowable() == null
                            && Stream.of(message.getArgs()).noneMatch(Throwable.class::isInstance));
            assertThat(log.getDebugMessages())
                    .anyMatch(message -> message.getMsg().contains("stack trace"));
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 3", "true, 25"})
    void eachBatchOrRowIsAnEvent(String perRow, int events) {
        try (Tables tables = Tables.on(Engine.H2).numbered(25)) {
            tables.target().execute("UPDATE t SET v = 0");
            tables.flow()
                    .set("Batch Size", "10")
                    .set("Provenance Per Row", perRow)
                    .repair();
            assertThat(tables.flow().runnerOf("Dry Run").getProvenanceEvents())
                    .filteredOn(event -> event.getEventType().name().equals("SEND"))
                    .hasSize(events)
                    .allMatch(event -> event.getDetails().contains("in target table T, keys ("));
        }
    }
}
