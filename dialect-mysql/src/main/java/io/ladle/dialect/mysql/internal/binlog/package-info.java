/** Changed keys from the row binlog of MySQL and MariaDB. */
@NullMarked
package io.ladle.dialect.mysql.internal.binlog;

import org.jspecify.annotations.NullMarked;
