/** The NiFi components: thin layers that move FlowFiles in and out of the engine. */
@NullMarked
package io.tablediff.nifi;

import org.jspecify.annotations.NullMarked;
