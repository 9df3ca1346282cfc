/** Times the shipped templates in a real NiFi beside other tools, on tables with planted differences. */
@NullMarked
package io.tablediff.bench;

import org.jspecify.annotations.NullMarked;
