/** Finding the keys whose rows a mirror must read again: from a log, or by comparing both sides. */
@NullMarked
package io.ladle.internal.jdbc.mirror;

import org.jspecify.annotations.NullMarked;
