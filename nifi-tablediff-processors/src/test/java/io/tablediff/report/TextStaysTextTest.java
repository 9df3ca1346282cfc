package io.tablediff.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.nifi.FlowResult;
import io.tablediff.nifi.TestFlow;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.nifi.csv.CSVRecordSetWriter;
import org.apache.nifi.util.TestRunner;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names and values that look like HTML, SQL or a formula. */
class TextStaysTextTest {
    private static final String TABLE = "=1+1<u>*/\nDROP TABLE KEPT; --";
    private static final String COLUMN = "@SUM(1)<u>{{run}}";
    private static final String KEY = "' onclick='x' \"><u>";
    private static final String VALUE = "=2+2</td><script>x</script>'); DROP TABLE KEPT; --";

    @AutoClose
    private final TestDatabase source = Engine.H2.createDatabase();

    @AutoClose
    private final TestDatabase target = Engine.H2.createDatabase();

    @AutoClose
    private final TestFlow flow = TestFlow.between(source, target).set("Tables", "*");

    @BeforeEach
    void createTables() {
        for (TestDatabase side : List.of(source, target)) {
            side.execute(
                    "CREATE TABLE KEPT (ID INT PRIMARY KEY)",
                    "CREATE TABLE \"%s\" (ID VARCHAR(99) PRIMARY KEY, \"%s\" VARCHAR(99))".formatted(TABLE, COLUMN));
        }
        source.execute(insert(KEY, VALUE));
        // The sync policy keeps the second row, so the script has it in a comment.
        target.execute(insert(KEY, "old"), insert("extra\nDROP TABLE KEPT; --", "*/\rDROP TABLE KEPT; --"));
    }

    @Test
    void inTheReport() {
        Document page = Jsoup.parse(flow.compare().content("report"));

        assertThat(page.select("u, script, [onclick]")).isEmpty();
        assertThat(page.select("#tables tbody th").first().wholeText()).contains(TABLE);
        assertThat(page.select(".columns tbody th").text()).isEqualTo(COLUMN);
        assertThat(page.select(".sample td").eachText()).contains(KEY, VALUE);
        assertThat(page.select(".bar").eachAttr("title")).contains(KEY + ": 1 row");
    }

    @Test
    void inTheSummary() {
        String summary = flow.compare().file("summary.txt");

        assertThat(summary.lines())
                .noneMatch(line -> line.startsWith("DROP"))
                .anyMatch(line -> line.contains(TABLE.replace('\n', ' ')));
    }

    @Test
    void inTheScript(@TempDir Path folder) throws IOException {
        target.runScript(
                Files.writeString(folder.resolve("fix.sql"), flow.compare().file("fix.sql")));

        assertThat(target.query("SELECT * FROM KEPT")).isEmpty();
        assertThat(target.query("SELECT * FROM \"" + TABLE + "\"")).hasSize(2).contains(List.of(KEY, VALUE));
    }

    @Test
    void inCsvRecords() throws IOException {
        CSVRecordSetWriter writer = new CSVRecordSetWriter();
        TestRunner runner = flow.use("Record Writer", writer).runnerOf("Record Writer");
        // The writer's default format puts a backslash before a quote, which spreadsheets do not understand.
        runner.disableControllerService(writer);
        runner.setProperty(writer, "CSV Format", "excel");
        runner.enableControllerService(writer);

        FlowResult result = flow.compare();

        List<String> cells = CSVFormat.EXCEL.parse(new StringReader(result.content("records"))).stream()
                .flatMap(CSVRecord::stream)
                .toList();
        assertThat(cells).contains("'" + VALUE).noneMatch(cell -> cell.matches("(?s)[-=+@].*"));
    }

    @Test
    void inCsvRecordsOfTheDefaultFormat() {
        target.execute(insert("quoted", "x\",=1+1,"));

        String csv =
                flow.use("Record Writer", new CSVRecordSetWriter()).compare().content("records");

        assertThat(csv).contains(",'=1+1").doesNotContain(",=1+1");
    }

    private static String insert(String key, String value) {
        return "INSERT INTO \"%s\" VALUES ('%s', '%s')"
                .formatted(TABLE, key.replace("'", "''"), value.replace("'", "''"));
    }
}
