package io.tablediff.engine;

import io.tablediff.model.Counts;
import io.tablediff.repair.Fix;

/** Takes diff records one by one. */
public interface FixSink {
    void add(Fix fix);

    Counts counts();
}
