/** Ladle's sources and sinks in a hand-written job, for Hadoop's {@code mapreduce} API. */
@NullMarked
package io.ladle.mapreduce;

import org.jspecify.annotations.NullMarked;
