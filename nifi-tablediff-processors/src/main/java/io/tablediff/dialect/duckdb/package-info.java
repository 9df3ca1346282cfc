/** DuckDB, whose JDBC metadata leaves out most types and unique keys. */
@NullMarked
package io.tablediff.dialect.duckdb;

import org.jspecify.annotations.NullMarked;
