/** Borrows connections from the two pools, and bounds what is read through them. */
@NullMarked
package io.tablediff.connection;

import org.jspecify.annotations.NullMarked;
