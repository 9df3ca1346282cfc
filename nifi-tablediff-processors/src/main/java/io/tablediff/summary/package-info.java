/** How a run ended: the public format of summary.json. */
@NullMarked
package io.tablediff.summary;

import org.jspecify.annotations.NullMarked;
