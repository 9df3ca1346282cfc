/** What every database has in common: statements, borrowed connections, table descriptions and the dialect contract. */
@NullMarked
package io.tablediff.sql;

import org.jspecify.annotations.NullMarked;
