package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import io.tablediff.plan.ChunkId;
import java.util.Collections;
import java.util.Map;

/**
 * Names the fixes in some FlowFiles of one table.
 *
 * @param attempts by chunk number, the attempt that made the FlowFile
 */
public record Fixes(int table, Stage stage, Map<Integer, Integer> attempts) {
    public enum Stage {
        /** Straight from the comparison. Their chunk is still open. */
        SENT,

        /** Untried, until the whole table is compared and the guard can judge it. */
        HELD,

        /** Deletes, and writes that met a constraint. They are tried together with those of other tables. */
        WAITING
    }

    public static Fixes of(Stage stage, ChunkId id) {
        return new Fixes(id.table(), stage, Map.of(id.chunk(), id.attempt()));
    }

    /** The lowest chunk, whose name the fixes that go on waiting take. */
    public int firstChunk() {
        return Collections.min(attempts.keySet());
    }

    /** The attempt of the FlowFile that the fixes which go on waiting are put in. It must differ from the one they left. */
    public int nextAttempt() {
        return requireNonNull(attempts.get(firstChunk())) + (stage == Stage.WAITING ? 1 : 0);
    }
}
