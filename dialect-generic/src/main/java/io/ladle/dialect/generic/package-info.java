/** The dialect for any database whose JDBC driver is installed, and that has none of its own. */
@NullMarked
package io.ladle.dialect.generic;

import org.jspecify.annotations.NullMarked;
