/**
 * The MySQL and MariaDB dialect: its assembly, sessions and catalogue. All of its SQL runs on both
 * servers, through either driver.
 */
@NullMarked
package io.ladle.dialect.mysql.internal;

import org.jspecify.annotations.NullMarked;
