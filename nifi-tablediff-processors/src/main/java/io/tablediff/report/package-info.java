/** What people read about a run. */
@NullMarked
package io.tablediff.report;

import org.jspecify.annotations.NullMarked;
