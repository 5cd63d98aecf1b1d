/** What the built-in connectors offer, beyond the public API, to a job of many tables. */
@NullMarked
package io.ladle.internal.tables;

import org.jspecify.annotations.NullMarked;
