/** The {@code iceberg} sink: tasks write data files, and one commit shows them. */
@NullMarked
package io.ladle.internal.iceberg.sink;

import org.jspecify.annotations.NullMarked;
