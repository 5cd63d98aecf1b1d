/**
 * How columns are typed, ordered and read. Values are parsed in place from the server's own text,
 * so no driver setting, time zone or locale can change them.
 */
@NullMarked
package io.ladle.dialect.mysql.internal.read;

import org.jspecify.annotations.NullMarked;
