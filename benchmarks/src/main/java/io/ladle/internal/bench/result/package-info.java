/** Measurements, the targets they are held to, and the tables and chart that show them. */
@NullMarked
package io.ladle.internal.bench.result;

import org.jspecify.annotations.NullMarked;
