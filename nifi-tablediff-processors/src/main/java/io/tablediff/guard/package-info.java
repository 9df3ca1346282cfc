/** Refuses repairs that are so large that the source is more likely wrong than the target. */
@NullMarked
package io.tablediff.guard;

import org.jspecify.annotations.NullMarked;
