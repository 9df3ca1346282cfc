package io.tablediff.run;

import io.tablediff.summary.RunSummary;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended. The summary has no tables, as those have left the run before.
 *
 * @param tables how many tables were selected
 * @param results how many results have left
 * @param recorded how many diff records went out
 * @param identities null unless a table was replaced or altered: each table's {@link TableResult#identity} at the end
 * @param abandoned whether the run ended before its tables were confirmed
 */
public record RunEnding(
        RunSummary summary,
        int tables,
        int results,
        long recorded,
        @Nullable Map<Integer, Integer> identities,
        boolean abandoned) {}
