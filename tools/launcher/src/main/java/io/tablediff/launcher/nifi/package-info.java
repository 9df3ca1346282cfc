/** Starting a NiFi and working its canvas over the REST API. */
@NullMarked
package io.tablediff.launcher.nifi;

import org.jspecify.annotations.NullMarked;
