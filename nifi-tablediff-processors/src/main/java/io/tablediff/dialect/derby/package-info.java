/** Apache Derby, where it departs from standard SQL. */
@NullMarked
package io.tablediff.dialect.derby;

import org.jspecify.annotations.NullMarked;
