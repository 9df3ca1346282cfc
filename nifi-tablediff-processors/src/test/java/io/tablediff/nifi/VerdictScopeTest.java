package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.io.Json;
import io.tablediff.summary.Product;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;

/** A verdict says what it covers. */
class VerdictScopeTest {
    private static List<String> outputs(FlowResult result) {
        return List.of(
                result.file("summary.json"),
                result.file("summary.txt"),
                Jsoup.parse(result.file("report.html")).text());
    }

    @Test
    void theDatabasesTheVersionTheSettingsAndAnExcludedColumnAreNamed() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both("CREATE TABLE t (id INT PRIMARY KEY, damaged INT)", "CREATE TABLE skipped (id INT)")) {
            FlowResult result = tables.flow()
                    .set(Map.of(
                            "Tables",
                            "*, !skipped",
                            "Excluded Columns",
                            "DAMAGED",
                            "Row Filter",
                            "id > 7",
                            "Query Timeout",
                            "9 min",
                            "Dry Run",
                            "true"))
                    .compare();

            assertThat(outputs(result))
                    .allSatisfy(text -> assertThat(text)
                            .contains(
                                    tables.source().name(),
                                    tables.target().name(),
                                    Product.VERSION,
                                    "damaged",
                                    "id > 7",
                                    "9 min",
                                    "Dry Run",
                                    "excludes: skipped")
                            .doesNotContain("Chunk Size", "password"));
            assertThat(Product.VERSION).matches("\\d+\\.\\d+.*");
            assertThat(result.flowFiles("summary"))
                    .allSatisfy(file -> file.assertAttributeEquals("tablediff.coverage", "filtered"));
        }
    }

    @Test
    void theSchemasThatAStarDoesNotReadAreNamed() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .numbered(1)
                .both("CREATE SCHEMA billing", "CREATE TABLE billing.invoices (id INT)")) {
            assertThat(outputs(tables.flow().set("Tables", "*").compare()))
                    .allSatisfy(text -> assertThat(text).contains("reads only public: billing"));
            assertThat(tables.flow().set("Tables", "*.*").compare().summary().leftOut())
                    .isEmpty();
        }
    }

    @Test
    void aTableThatWasNotComparedHasNoCoverageAndNoCounts() {
        try (Tables tables = Tables.on(Engine.H2).numbered(1)) {
            FlowResult result = tables.flow().set("Tables", "t, missing").compare();

            JsonNode summary = Json.read(result.file("summary.json"), JsonNode.class);
            assertThat(summary.path("coverage").asText()).isEqualTo("partial");
            assertThat(summary.at("/tables/1/coverage").asText()).isEqualTo("none");
            assertThat(summary.at("/tables/1").fieldNames())
                    .toIterable()
                    .doesNotContain("processedRows", "changed", "sourceRows");
            assertThat(result.file("summary.txt")).contains("missing: failed, not compared");
        }
    }

    @Test
    void aRunThatStopsAtMaxDifferencesCoversAPart() {
        try (Tables tables = Tables.on(Engine.H2).numbered(100)) {
            tables.target().execute("UPDATE t SET v = 0");

            FlowResult result = tables.flow().set("Max Differences", "10").compare();

            assertThat(result.file("summary.txt")).contains("incomplete, at least 10 rows processed (partial)");
        }
    }

    @Test
    void anIncrementalRunIsUpToDateAndSaysWhenAllRowsWereLastCompared() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .numbered(100)
                .both("ALTER TABLE t ADD at TIMESTAMPTZ DEFAULT '2020-01-01Z'")) {
            TestFlow flow =
                    tables.flow().set("Change Detection", "Timestamp Columns").set("Timestamp Columns", "at");
            RunSummary full = flow.compare().summary();
            tables.source().execute("DELETE FROM t WHERE id > 50");
            flow.compare();

            FlowResult third = flow.compare();

            assertThat(List.of(full.status(), third.summary().status()))
                    .containsExactly(Status.EQUAL, Status.UP_TO_DATE);
            assertThat(third.table().lastFullComparison()).isEqualTo(full.startedAt());
            assertThat(outputs(third)).allSatisfy(text -> assertThat(text).contains("upToDate", full.startedAt()));
        }
    }

    @Test
    void summariesThatNobodyTookAreNamedInTheNextOne() {
        try (Tables tables = Tables.on(Engine.H2).numbered(1)) {
            tables.target().execute("UPDATE t SET v = 0");
            TestFlow flow = tables.flow().start(false).trigger().step();
            tables.target().execute("UPDATE t SET v = 1");
            for (int run = 0; run < 21; run++) {
                flow.trigger().step();
            }

            assertThat(flow.finish().summary().notes())
                    .singleElement()
                    .asString()
                    .contains("2 earlier runs", "worst of them was different");
        }
    }
}
