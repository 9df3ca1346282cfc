/** One side's rows behind one interface, and the SQL that reads them from a table. */
@NullMarked
package io.tablediff.rows;

import org.jspecify.annotations.NullMarked;
