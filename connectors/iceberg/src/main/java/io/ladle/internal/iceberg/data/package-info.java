/** A table's data and delete files, which Ladle's Parquet format reads and writes. */
@NullMarked
package io.ladle.internal.iceberg.data;

import org.jspecify.annotations.NullMarked;
