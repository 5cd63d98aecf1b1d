/** A source or a sink alone, in a MapReduce job that a program defines and submits itself. */
@NullMarked
package io.ladle.internal.program;

import org.jspecify.annotations.NullMarked;
