/** SQLite, whose JDBC metadata cannot say what a column holds. */
@NullMarked
package io.tablediff.dialect.sqlite;

import org.jspecify.annotations.NullMarked;
