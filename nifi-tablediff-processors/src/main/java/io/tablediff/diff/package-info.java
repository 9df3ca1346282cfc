/** A row that differs, and the file format of diff records. */
@NullMarked
package io.tablediff.diff;

import org.jspecify.annotations.NullMarked;
