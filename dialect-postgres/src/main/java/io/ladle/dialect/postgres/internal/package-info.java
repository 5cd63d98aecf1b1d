/**
 * The PostgreSQL dialect: its SQL, its types, and binary COPY in both directions. Nothing here is
 * public API.
 */
@NullMarked
package io.ladle.dialect.postgres.internal;

import org.jspecify.annotations.NullMarked;
