package io.tablediff.settings;

import io.tablediff.io.Json;
import java.util.List;

/**
 * What a run compares, as the user typed it; an empty text is unset. Every chunk carries it, so that any node can take any chunk.
 *
 * @param maxDifferences the run stops after this many; zero for no limit
 * @param recheckMillis how long a difference waits to be checked again
 */
public record Comparison(
        String tables,
        String keyColumns,
        String excludedColumns,
        String columnMapping,
        String rowFilter,
        String targetRowFilter,
        String partitionConditions,
        Equality equality,
        int chunkSize,
        long maxDifferences,
        long recheckMillis,
        ChangeDetection changes,
        int maxRepairRounds) {

    /** Changes when the answer could, and not with settings that only steer the work. */
    public String fingerprint() {
        return Json.fingerprint(List.of(
                tables,
                keyColumns,
                excludedColumns,
                columnMapping,
                rowFilter,
                targetRowFilter,
                partitionConditions,
                equality,
                changes.essentials()));
    }
}
