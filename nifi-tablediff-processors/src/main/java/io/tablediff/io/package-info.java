/** JSON, and temporary files for rows that do not fit in memory. */
@NullMarked
package io.tablediff.io;

import org.jspecify.annotations.NullMarked;
