/** Large generated tables with planted differences, for the benchmark and the system tests. */
@NullMarked
package io.tablediff.testkit.tables;

import org.jspecify.annotations.NullMarked;
