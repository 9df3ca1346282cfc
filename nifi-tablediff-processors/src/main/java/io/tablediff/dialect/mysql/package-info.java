/** MySQL and MariaDB. */
@NullMarked
package io.tablediff.dialect.mysql;

import org.jspecify.annotations.NullMarked;
