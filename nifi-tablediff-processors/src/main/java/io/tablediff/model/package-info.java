/** Values and the user's settings. Depends on nothing else. */
@NullMarked
package io.tablediff.model;

import org.jspecify.annotations.NullMarked;
