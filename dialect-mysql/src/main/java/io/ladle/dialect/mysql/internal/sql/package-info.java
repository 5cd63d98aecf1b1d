/** The names, literals and types of MySQL's SQL, which reading and loading share. */
@NullMarked
package io.ladle.dialect.mysql.internal.sql;

import org.jspecify.annotations.NullMarked;
