/** Runs jobs from Java: {@link io.ladle.Ladle}, and the parts from which a job is built. */
@NullMarked
package io.ladle;

import org.jspecify.annotations.NullMarked;
