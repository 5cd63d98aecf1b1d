/**
 * How tables are described, made and written: by LOAD DATA from a stream where the server allows
 * it, and by batched inserts elsewhere. Both store the same values.
 */
@NullMarked
package io.ladle.dialect.mysql.internal.load;

import org.jspecify.annotations.NullMarked;
