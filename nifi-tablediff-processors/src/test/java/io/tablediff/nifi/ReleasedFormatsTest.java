package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.summary.Status;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a release has stored must work in every later one. Each folder holds what that release wrote for the tables below,
 * and never changes. The databases' names are part of it.
 */
class ReleasedFormatsTest {
    private static final String SOURCE = "jdbc:h2:mem:released_source";
    private static final String TARGET = "jdbc:h2:mem:released_target";

    @AutoClose
    private Connection source;

    @AutoClose
    private Connection target;

    @AutoClose
    private TestFlow flow;

    @BeforeEach
    void createTables() throws SQLException {
        source = create(SOURCE, "UPDATE t SET v = 0 WHERE MOD(id, 10) = 0; DELETE FROM t WHERE id = 5");
        target = create(TARGET, "DELETE FROM t WHERE id = 45; CREATE INDEX by_v ON t (v)");
        flow = new TestFlow(new TestPool(SOURCE, "sa", ""), new TestPool(TARGET, "sa", ""))
                .set("Tables", "t")
                .set("Chunk Size", "10")
                .withAllDeletes();
    }

    /** The state also holds the summary of an earlier run, and FlowFiles wait in every queue. */
    @ParameterizedTest
    @ValueSource(strings = "0.1.0")
    void anInterruptedRepairGoesOn(String release) throws IOException, SQLException {
        JsonNode stored = restore(release, "interrupted.json");
        flow.report();
        assertThat(flow.finish().summary().status()).isEqualTo(Status.EQUAL);
        FlowResult result = flow.trigger().finish();

        assertThat(result.summary().run()).isEqualTo(stored.path("run").asText());
        assertThat(result.summary().status()).isEqualTo(Status.REPAIRED);
        assertThat(result.table().repairs()).containsEntry(Outcome.APPLIED, new Counts(6, 1, 1));
        assertThat(result.file("differences.jsonl")).hasLineCount(8);
        assertThat(result.flowFiles("applied"))
                .extracting(flowFile -> flowFile.getAttribute(Attributes.ATTEMPT))
                .containsOnly("0");
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @ParameterizedTest
    @ValueSource(strings = "0.1.0")
    void aDiffFileIsAppliedAndAnUndoFileTakesItBack(String release) throws IOException, SQLException {
        String before = rows(target);

        flow.apply(resource(release, "differences.jsonl"));
        assertThat(rows(target)).isEqualTo(rows(source));

        flow.apply(resource(release, "undo.jsonl"));
        assertThat(rows(target)).isEqualTo(before);
    }

    /** One chunk is repaired but for a delete that waits, the others wait for another look, and table u has a mark. */
    @ParameterizedTest
    @ValueSource(strings = "0.1.0")
    void waitingFlowFilesAndMarksAreKept(String release) throws IOException, SQLException {
        for (Connection side : List.of(source, target)) {
            try (Statement statement = side.createStatement()) {
                statement.execute(
                        "CREATE TABLE u (id INT PRIMARY KEY, at TIMESTAMP WITH TIME ZONE); UPDATE t SET v = 0 WHERE id = 10");
            }
        }

        restore(release, "waiting.json");

        FlowResult result = flow.trigger().finish();

        assertThat(result.summary().status()).isEqualTo(Status.REPAIRED);
        assertThat(result.table().repairs()).containsEntry(Outcome.APPLIED, new Counts(6, 1, 1));
        assertThat(result.file("differences.jsonl")).hasLineCount(8);
        assertThat(rows(target)).isEqualTo(rows(source));
        flow.set("Tables", "u").set("Change Detection", "Timestamp Columns").set("Timestamp Columns", "at");
        assertThat(flow.compare().table().status()).isEqualTo(Status.UP_TO_DATE);
    }

    private JsonNode restore(String release, String name) throws IOException {
        JsonNode stored = Json.MAPPER.readTree(resource(release, name));
        flow.start(true).restore(texts(stored.path("state")));
        stored.path("queued")
                .forEach(queued -> flow.enqueue(
                        queued.path("from").asText(),
                        texts(queued.path("attributes")),
                        queued.path("content").asText()));
        return stored;
    }

    private static Connection create(String url, String drift) throws SQLException {
        Connection connection = DriverManager.getConnection(url, "sa", "");
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS SELECT x, x FROM SYSTEM_RANGE(1, 60);" + drift);
        }
        return connection;
    }

    private static String rows(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT LISTAGG(id || '=' || v, ' ') WITHIN GROUP (ORDER BY id) FROM t")) {
            assertThat(row.next()).isTrue();
            return row.getString(1);
        }
    }

    private static Map<String, String> texts(JsonNode object) {
        return object.properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    private static String resource(String release, String name) throws IOException {
        return Resources.toString(Resources.getResource("released/" + release + "/" + name), StandardCharsets.UTF_8);
    }
}
