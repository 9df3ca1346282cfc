/** Picks the dialect for a connection, and lends connections to a task. Each engine has a package below this one. */
@NullMarked
package io.tablediff.dialect;

import org.jspecify.annotations.NullMarked;
