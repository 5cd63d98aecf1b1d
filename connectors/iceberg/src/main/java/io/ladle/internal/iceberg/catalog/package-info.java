/** Finding a table in one of Iceberg's catalogs, and reaching its files. */
@NullMarked
package io.ladle.internal.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
