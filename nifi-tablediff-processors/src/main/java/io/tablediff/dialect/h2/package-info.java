/** H2, where it goes beyond the generic dialect. */
@NullMarked
package io.tablediff.dialect.h2;

import org.jspecify.annotations.NullMarked;
