/** The state machine of one run. It changes only by events, and has no I/O and no clock. */
@NullMarked
package io.tablediff.run;

import org.jspecify.annotations.NullMarked;
