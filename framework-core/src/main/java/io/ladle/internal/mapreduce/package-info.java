/**
 * The InputFormat, OutputFormat and committer that every job shares, and how they find their run.
 */
@NullMarked
package io.ladle.internal.mapreduce;

import org.jspecify.annotations.NullMarked;
