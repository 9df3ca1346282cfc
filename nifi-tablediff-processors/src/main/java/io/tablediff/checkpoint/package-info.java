/** Keeps the run, and what outlives it, in a state that all processors and nodes share. */
@NullMarked
package io.tablediff.checkpoint;

import org.jspecify.annotations.NullMarked;
