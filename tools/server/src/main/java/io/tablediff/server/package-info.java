/** What the sandbox's NiFi has beyond the stock components. Never part of the NAR that users install. */
@NullMarked
package io.tablediff.server;

import org.jspecify.annotations.NullMarked;
