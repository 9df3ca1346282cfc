package io.tablediff.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * The one entry of the state that is meant for other programs, such as the launcher.
 *
 * @param triggers how many triggers have started, resumed or failed to start a run
 * @param triggeredRun the run of the last of them
 * @param liveRun null between runs
 */
record Activity(
        long triggers,
        @Nullable String triggeredRun,
        @Nullable String liveRun,
        @Nullable Long settledChunks) {}
