/** PostgreSQL. */
@NullMarked
package io.tablediff.dialect.postgresql;

import org.jspecify.annotations.NullMarked;
