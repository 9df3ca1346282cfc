/** Judges rows in Java, and reads and writes diff records. */
@NullMarked
package io.tablediff.compare;

import org.jspecify.annotations.NullMarked;
