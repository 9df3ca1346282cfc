/** Counts and hashes ranges, to find those that need no further reading. */
@NullMarked
package io.tablediff.checksum;

import org.jspecify.annotations.NullMarked;
