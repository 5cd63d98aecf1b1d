/** The benchmark's command, its cases with their targets, and the loop that runs them. */
@NullMarked
package io.ladle.internal.bench;

import org.jspecify.annotations.NullMarked;
