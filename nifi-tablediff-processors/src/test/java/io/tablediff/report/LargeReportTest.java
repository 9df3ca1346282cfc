package io.tablediff.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.diff.DiffRecord;
import io.tablediff.io.Json;
import io.tablediff.summary.RunSummary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class LargeReportTest {
    @Test
    void thePageStaysSmallForManyWideTables() throws IOException {
        IntFunction<Map<String, ?>> table = number -> Map.of(
                "table",
                "wide" + number,
                "targetTable",
                "wide",
                "coverage",
                "full",
                "status",
                "different",
                "changed",
                1000,
                "chunks",
                10_000,
                "notes",
                List.of());
        Map<String, ?> run = Map.of(
                "run", "large",
                "status", "different",
                "startedAt", "2025-01-01T00:00:00Z",
                "notes", List.of(),
                "tables", IntStream.range(0, 1500).mapToObj(table).toList());
        Map<String, String> row = IntStream.range(0, 50)
                .boxed()
                .collect(Collectors.toMap(column -> "c" + column, column -> "value ".repeat(2000)));
        DiffRecord difference = Json.MAPPER.convertValue(
                Map.of(
                        "kind",
                        "changed",
                        "key",
                        Map.of("c0", row.get("c0")),
                        "source",
                        row,
                        "target",
                        row,
                        "changedColumns",
                        List.of("c1")),
                DiffRecord.class);
        HtmlReport report = new HtmlReport(Json.MAPPER.convertValue(run, RunSummary.class), true);
        for (int number = 0; number < 1500; number++) {
            for (int chunk = 0; chunk < 10_000; chunk += 100) {
                Collections.nCopies(10, difference).forEach(report.forChunk("wide" + number, chunk));
            }
        }

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        report.write(out);

        Document page = Jsoup.parse(out.toString(StandardCharsets.UTF_8));
        assertThat(out.size()).isLessThan(2 << 20);
        assertThat(page.select("h1").text()).isEqualTo("1,500,000 differences found in 1,500 tables");
        assertThat(page.select("#tables tbody tr")).hasSize(HtmlReport.MOST_LISTED_TABLES);
        assertThat(page.select(".chart")).hasSize(HtmlReport.MOST_DETAILED_TABLES);
        assertThat(page.select(".note").text()).contains("500 more tables").doesNotContain("did not reach");
    }
}
