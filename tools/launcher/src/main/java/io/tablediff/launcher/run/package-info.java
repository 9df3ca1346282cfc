/** One run of a template, from two JDBC URLs to the result files. */
@NullMarked
package io.tablediff.launcher.run;

import org.jspecify.annotations.NullMarked;
