/** The launcher's commands. */
@NullMarked
package io.tablediff.launcher.cli;

import org.jspecify.annotations.NullMarked;
