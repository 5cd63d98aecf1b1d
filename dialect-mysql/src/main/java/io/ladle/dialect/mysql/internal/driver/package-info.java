/**
 * What differs between Connector/J and MariaDB's driver. No other package names a class of theirs.
 */
@NullMarked
package io.ladle.dialect.mysql.internal.driver;

import org.jspecify.annotations.NullMarked;
