/** Any other JDBC database, through JDBC metadata and standard SQL. */
@NullMarked
package io.tablediff.dialect.generic;

import org.jspecify.annotations.NullMarked;
