/** The {@code iceberg} source. */
@NullMarked
package io.ladle.internal.iceberg.source;

import org.jspecify.annotations.NullMarked;
