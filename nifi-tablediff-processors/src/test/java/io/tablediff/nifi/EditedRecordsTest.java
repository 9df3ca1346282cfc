package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tablediff.io.Json;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditedRecordsTest {
    /** A crash would give no line number, and take the other queued files with it. */
    @ParameterizedTest
    @ValueSource(strings = {"id INT PRIMARY KEY", "id INT"})
    void aRecordThatLacksAnyOnePartIsTakenOrRefusedByItsLine(String id) throws IOException {
        try (Tables tables =
                Tables.on(Engine.H2).both("CREATE TABLE t (" + id + ", note INT)", "INSERT INTO t VALUES (1, 1)")) {
            tables.target().execute("INSERT INTO t VALUES (2, 2)");
            TestFlow flow = tables.flow()
                    .set(Map.of("Excluded Columns", "note", "Column Mapping", "id -> id", "Row Filter", "id > 0"))
                    .set(Map.of("Delete From Target", "true", "Dry Run", "true"));
            JsonNode whole = Json.MAPPER.readTree(flow.compare().file("differences.jsonl"));
            List<String> refusals = new ArrayList<>();

            for (JsonPointer part : parts(whole, JsonPointer.empty()).toList()) {
                for (boolean removed : List.of(true, false)) {
                    refusals.addAll(flow.apply(without(whole, part, removed)).errors());
                }
            }

            assertThat(refusals)
                    .hasSizeGreaterThan(20)
                    .allMatch(refusal -> refusal.contains("Line 1 is not a usable diff record"));
        }
    }

    private static Stream<JsonPointer> parts(JsonNode node, JsonPointer at) {
        return Stream.concat(
                        node.properties().stream().map(member -> at.appendProperty(member.getKey())),
                        IntStream.range(0, node.isArray() ? node.size() : 0).mapToObj(at::appendIndex))
                .flatMap(part -> Stream.concat(Stream.of(part), parts(node.at(part.last()), part)));
    }

    private static String without(JsonNode whole, JsonPointer part, boolean removed) {
        JsonNode copy = whole.deepCopy();
        if (copy.at(part.head()) instanceof ArrayNode list) {
            list.setNull(part.last().getMatchingIndex());
        } else if (removed) {
            ((ObjectNode) copy.at(part.head())).remove(part.last().getMatchingProperty());
        } else {
            ((ObjectNode) copy.at(part.head())).putNull(part.last().getMatchingProperty());
        }
        return copy.toString();
    }
}
