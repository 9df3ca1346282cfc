package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.io.Json;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.TableSummary;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.util.MockFlowFile;

/** What left a {@link TestFlow}, by relationship name. The summary is null where no run took place. */
public record FlowResult(RunSummary summary, Map<String, List<MockFlowFile>> outputs) {
    public TableSummary table() {
        assertThat(summary.tables()).as("tables of %s", summary).hasSize(1);
        return summary.tables().getFirst();
    }

    public List<MockFlowFile> flowFiles(String relationship) {
        return outputs.getOrDefault(relationship, List.of());
    }

    /** The contents of a relationship's FlowFiles, joined. */
    public String content(String relationship) {
        return flowFiles(relationship).stream().map(MockFlowFile::getContent).collect(Collectors.joining());
    }

    /** One of the run's files, such as fix.sql. */
    public String file(String filename) {
        return outputs.values().stream()
                .flatMap(List::stream)
                .filter(file -> filename.equals(file.getAttribute("filename")))
                .findFirst()
                .orElseThrow()
                .getContent();
    }

    public List<JsonNode> records(String relationship) {
        return parse(content(relationship));
    }

    public List<JsonNode> differences() {
        return parse(file("differences.jsonl"));
    }

    /** The key values of the differences of one kind. */
    public List<List<String>> keys(String kind) {
        return differences().stream()
                .filter(record -> record.get("kind").asText().equals(kind))
                .map(record ->
                        record.get("key").valueStream().map(JsonNode::textValue).toList())
                .toList();
    }

    public List<String> errors() {
        return flowFiles("failure").stream()
                .map(file -> file.getAttribute("tablediff.error"))
                .toList();
    }

    private static List<JsonNode> parse(String lines) {
        return lines.lines().map(line -> Json.read(line, JsonNode.class)).toList();
    }
}
