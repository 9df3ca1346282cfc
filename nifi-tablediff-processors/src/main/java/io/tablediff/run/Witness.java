package io.tablediff.run;

import io.tablediff.model.Counts;
import io.tablediff.sql.KeyRange;
import org.jspecify.annotations.Nullable;

/** The chunk of a table that was compared first, and what it held. It is compared again to see what has happened since. */
public record Witness(KeyRange range, @Nullable Integer partition, long rows, Counts found) {}
