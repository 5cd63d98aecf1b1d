/**
 * The Oracle dialect: its session, SQL, catalogue, types, ROWID ranges and flashback snapshots. It
 * uses standard JDBC alone, so that any release of the driver can be dropped in.
 */
@NullMarked
package io.ladle.dialect.oracle.internal;

import org.jspecify.annotations.NullMarked;
