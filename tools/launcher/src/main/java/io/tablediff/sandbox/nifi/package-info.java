/** Starting a NiFi and working its canvas over the REST API. */
@NullMarked
package io.tablediff.sandbox.nifi;

import org.jspecify.annotations.NullMarked;
