/** Finds the tables, pairs their columns, chooses a key and an index, and cuts them into chunks. */
@NullMarked
package io.tablediff.plan;

import org.jspecify.annotations.NullMarked;
