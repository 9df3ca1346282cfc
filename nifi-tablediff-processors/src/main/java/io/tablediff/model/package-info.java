/** The small values that all other packages speak in. */
@NullMarked
package io.tablediff.model;

import org.jspecify.annotations.NullMarked;
