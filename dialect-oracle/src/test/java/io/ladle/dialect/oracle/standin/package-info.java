/**
 * A JDBC driver that stands in for Oracle in tests. H2 runs the SQL; this package adds what Oracle
 * documents and H2 lacks, and refuses what H2 accepts and Oracle does not.
 */
@NullMarked
package io.ladle.dialect.oracle.standin;

import org.jspecify.annotations.NullMarked;
