/** How each tool is told to move a table: one class for each, with its tuning. */
@NullMarked
package io.ladle.internal.bench.peer;

import org.jspecify.annotations.NullMarked;
