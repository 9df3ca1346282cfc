package io.tablediff.run;

import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.model.Both;
import io.tablediff.plan.TablePair;
import io.tablediff.settings.Comparison;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a run starts.
 *
 * @param databases the fingerprint of the two databases
 * @param urls null in a run that version 1 began
 * @param generator the processor that started the run
 * @param tables how many tables are selected
 * @param selection the fingerprint of their list, by which any node can tell that it selects the same ones
 * @param listed the list itself, if it is short
 * @param baseline null unless the comparison keeps marks
 * @param fullRun whether Full Run Every has the marks ignored
 * @param writeCounters what each server had written when the run began; empty where the engine does not tell
 */
public record RunSpec(
        String id,
        long startedAt,
        Comparison comparison,
        String databases,
        @Nullable Both<String> urls,
        String generator,
        int tables,
        String selection,
        @Nullable List<TablePair> listed,
        List<String> leftOut,
        @Nullable ChangeBaseline baseline,
        boolean fullRun,
        Both<String> writeCounters) {}
