/** One row at a time, for a program's own code: its values, their bytes, and their JDBC faces. */
@NullMarked
package io.ladle.internal.row;

import org.jspecify.annotations.NullMarked;
