package io.tablediff.nifi;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteStreams;
import io.tablediff.checksum.ChecksumResult;
import io.tablediff.engine.Watchdog;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.run.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/**
 * The content of a chunk FlowFile.
 *
 * @param verdict null until the chunk has been checksummed
 */
record ChunkFile(int version, Chunk chunk, @Nullable ChecksumResult verdict) {
    private static final int VERSION = 1;
    private static final int LARGEST_BYTES = 4 << 20;

    ChunkFile(Chunk chunk, @Nullable ChecksumResult verdict) {
        this(VERSION, chunk, verdict);
    }

    static Map<String, String> attributes(Chunk chunk) {
        Map<String, String> attributes =
                new HashMap<>(Attributes.of(chunk.id(), chunk.table().label()));
        attributes.putAll(Attributes.file(chunk, "chunk.json", Attributes.JSON));
        return attributes;
    }

    /**
     * Reads the chunk and does the work, if the run still waits for it. An error that lasts fails the chunk's table. The
     * work must leave no FlowFile behind when it throws.
     */
    static void process(Task task, FlowFile flowFile, Consumer<ChunkFile> work) {
        ChunkFile file;
        try {
            file = read(task.session(), flowFile);
        } catch (DiffException e) {
            task.fail(List.of(flowFile), "The FlowFile is not a chunk from GenerateChunkRanges. " + e.getMessage(), e);
            return;
        }
        ChunkId id = file.chunk().id();
        if (!task.store()
                .readTable(id.run(), id.table(), table -> Optional.of(table.isOpen(id)))
                .orElse(false)) {
            task.log().info("Dropping [{}], which its run no longer waits for", id);
            task.session().remove(flowFile);
            return;
        }
        try (Watchdog.Activity working = task.engine().watchdog().working()) {
            work.accept(file);
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            task.retryOrFail(
                    List.of(flowFile),
                    file.chunk().table().label(),
                    e,
                    cause -> task.store().tell(id.run(), new Event.ChunkFailed(id, cause)));
        }
    }

    String toJson() {
        return Json.write(this);
    }

    private static ChunkFile read(ProcessSession session, FlowFile flowFile) {
        try (InputStream in = session.read(flowFile)) {
            // In a chunk that waits to be checked again, diff records follow.
            JsonNode json = Json.MAPPER
                    .reader()
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(ByteStreams.limit(in, LARGEST_BYTES));
            if (json.path("version").asInt() != VERSION || !json.has("chunk")) {
                throw new DiffException("This release reads chunks of format version " + VERSION);
            }
            return Json.MAPPER.treeToValue(json, ChunkFile.class);
        } catch (JsonProcessingException e) {
            throw new DiffException(e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
