/** Chooses the keys that have changed since a mark, by timestamp columns or by a history table. */
@NullMarked
package io.tablediff.incremental;

import org.jspecify.annotations.NullMarked;
