/** A real NiFi that runs the shipped templates. It holds no comparison logic. */
@NullMarked
package io.tablediff.launcher;

import org.jspecify.annotations.NullMarked;
