/** The ladle command: one class for each subcommand, and what they share. */
@NullMarked
package io.ladle.internal.cli;

import org.jspecify.annotations.NullMarked;
