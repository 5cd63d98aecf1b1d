/**
 * Apache ORC. Its library keeps the stripes, encodings and codecs, and values go straight between
 * its vectors and the batches.
 */
@NullMarked
package io.ladle.internal.format.orc;

import org.jspecify.annotations.NullMarked;
