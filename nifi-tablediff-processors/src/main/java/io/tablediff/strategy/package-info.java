/** Chooses how the rows of a table are compared. */
@NullMarked
package io.tablediff.strategy;

import org.jspecify.annotations.NullMarked;
