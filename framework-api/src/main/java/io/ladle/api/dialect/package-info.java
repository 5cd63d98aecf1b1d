/**
 * The small parts from which a database dialect is assembled. A dialect describes SQL; the engine
 * owns connections and transactions.
 */
@NullMarked
package io.ladle.api.dialect;

import org.jspecify.annotations.NullMarked;
