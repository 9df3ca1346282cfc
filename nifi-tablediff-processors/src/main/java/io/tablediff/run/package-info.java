/** Tracks a run in a checkpoint that all processors and nodes share, and drives it to its end. */
@NullMarked
package io.tablediff.run;

import org.jspecify.annotations.NullMarked;
