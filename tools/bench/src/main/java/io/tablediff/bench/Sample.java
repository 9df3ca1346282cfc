package io.tablediff.bench;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * One run of one tool.
 *
 * @param filesMillis for the product, the time until its files were written
 * @param verdict how its answer compares with what was planted; empty for a tool that gives none
 */
record Sample(long millis, OptionalLong filesMillis, String verdict) {
    static final String STOPPED = "stopped at the time limit";
    static final String FAILED = "FAILED: ";

    static Sample since(long startNanos, String verdict) {
        return new Sample(Duration.ofNanos(System.nanoTime() - startNanos).toMillis(), OptionalLong.empty(), verdict);
    }

    Sample with(String otherVerdict) {
        return new Sample(millis, filesMillis, otherVerdict);
    }
}
