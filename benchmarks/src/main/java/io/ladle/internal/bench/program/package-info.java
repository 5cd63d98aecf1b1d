/** The jobs that a user of Spark or Hadoop would write. They run on the peer's class path. */
@NullMarked
package io.ladle.internal.bench.program;

import org.jspecify.annotations.NullMarked;
