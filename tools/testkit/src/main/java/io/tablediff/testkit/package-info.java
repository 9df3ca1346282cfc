/** Private database servers, trap cases and a slow network, for the tests and the benchmark. */
@NullMarked
package io.tablediff.testkit;

import org.jspecify.annotations.NullMarked;
