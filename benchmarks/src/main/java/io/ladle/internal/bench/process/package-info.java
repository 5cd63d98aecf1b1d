/** Installing programs, running them, and measuring what they use. */
@NullMarked
package io.ladle.internal.bench.process;

import org.jspecify.annotations.NullMarked;
