/** What the user sets, and the parsers for the way that people type it. */
@NullMarked
package io.tablediff.settings;

import org.jspecify.annotations.NullMarked;
