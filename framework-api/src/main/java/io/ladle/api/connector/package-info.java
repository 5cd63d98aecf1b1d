/**
 * Sources and sinks: they plan on the client, and move rows in tasks. Only plain data passes
 * between the two.
 */
@NullMarked
package io.ladle.api.connector;

import org.jspecify.annotations.NullMarked;
