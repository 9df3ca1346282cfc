package io.tablediff.plan;

import io.tablediff.model.Mark;
import io.tablediff.model.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a chunk to the rows that have changed since a mark.
 *
 * @param history null for timestamp columns
 */
public record ChangeWindow(Mark since, @Nullable TableName history) {}
