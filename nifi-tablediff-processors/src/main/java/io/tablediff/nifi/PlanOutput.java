package io.tablediff.nifi;

import io.tablediff.engine.PlanListener;
import io.tablediff.io.Json;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.SchemaDifference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Emits what planning brings forth, each FlowFile at once. */
record PlanOutput(Task task) implements PlanListener {
    @Override
    public void chunk(Chunk chunk) {
        task.emit(GenerateChunkRanges.CHUNKS, ChunkFile.attributes(chunk), new ChunkFile(chunk, null).toJson());
    }

    @Override
    public boolean wantsSchemaDifferences() {
        return task.context().hasConnection(GenerateChunkRanges.SCHEMA_DIFFERENCES);
    }

    @Override
    public void schemaDifferences(String run, int table, List<SchemaDifference> differences) {
        String label = differences.getFirst().table();
        Map<String, String> attributes =
                new HashMap<>(Attributes.file(label, run, table + ".schema.jsonl", Attributes.JSON_LINES));
        attributes.putAll(Map.of(
                Attributes.RUN,
                run,
                Attributes.TABLE,
                label,
                Attributes.RECORDS,
                Integer.toString(differences.size())));
        task.emit(
                GenerateChunkRanges.SCHEMA_DIFFERENCES,
                attributes,
                differences.stream()
                        .map(difference -> Json.write(difference) + "\n")
                        .collect(Collectors.joining()));
    }

    @Override
    public void problem(String run, int table, String label, String cause) {
        task.log().error("{}", cause);
        Map<String, String> attributes =
                new HashMap<>(Attributes.file(label, run, table + ".error.txt", Attributes.TEXT));
        attributes.putAll(Map.of(Attributes.RUN, run, Attributes.TABLE, label, Attributes.ERROR, cause));
        task.emit(TableDiffProcessor.FAILURE, attributes, cause + "\n");
    }
}
