package io.tablediff.rows;

import org.jspecify.annotations.Nullable;

/**
 * The rows of one range on one side.
 *
 * @param digest null if the range was too large to hash, and then the count may be too low
 */
public record Checksum(long rows, @Nullable String digest) {}
