/** The launcher's commands. */
@NullMarked
package io.tablediff.sandbox.cli;

import org.jspecify.annotations.NullMarked;
