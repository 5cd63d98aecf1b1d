/** Ladle's sources and sinks in a hand-written job, for Hadoop's older {@code mapred} API. */
@NullMarked
package io.ladle.mapred;

import org.jspecify.annotations.NullMarked;
