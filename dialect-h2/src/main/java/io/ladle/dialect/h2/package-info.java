/**
 * The H2 dialect: the embedded default, and a small example of how a dialect is assembled from its
 * parts.
 */
@NullMarked
package io.ladle.dialect.h2;

import org.jspecify.annotations.NullMarked;
