/** The Iceberg connector. */
@NullMarked
package io.ladle.internal.iceberg;

import org.jspecify.annotations.NullMarked;
