package io.tablediff.plan;

import io.tablediff.model.Both;
import io.tablediff.model.Side;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What planning chose for a table. It travels with each chunk, so that every node works from the same choice.
 *
 * @param schema the fingerprint of the two tables
 * @param key source columns; empty if rows have no key
 * @param rangeColumns source columns; empty if no index serves
 * @param indexes the index on each side that begins with the range columns
 * @param sampled the side whose rows give the bounds
 * @param repeats null unless one side repeats the key
 */
public record Layout(
        String schema,
        List<String> key,
        List<String> rangeColumns,
        @Nullable Both<String> indexes,
        Side sampled,
        long estimatedRows,
        @Nullable RepeatedKey repeats) {}
