/** Turns batches of one schema into batches of another, exactly or not at all. */
@NullMarked
package io.ladle.internal.convert;

import org.jspecify.annotations.NullMarked;
