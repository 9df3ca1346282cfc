/** Does a run's work against the databases, and tells the run what happened. */
@NullMarked
package io.tablediff.engine;

import org.jspecify.annotations.NullMarked;
