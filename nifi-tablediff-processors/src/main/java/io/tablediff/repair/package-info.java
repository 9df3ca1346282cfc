/** Turns diff records into writes or into SQL scripts, in an order that the constraints allow. */
@NullMarked
package io.tablediff.repair;

import org.jspecify.annotations.NullMarked;
