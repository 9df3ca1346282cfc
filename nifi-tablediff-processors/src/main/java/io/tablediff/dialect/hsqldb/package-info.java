/** HSQLDB, whose driver shifts old dates. */
@NullMarked
package io.tablediff.dialect.hsqldb;

import org.jspecify.annotations.NullMarked;
