/** Plans a job on the client, and freezes the plan as plain data that tasks can read. */
@NullMarked
package io.ladle.internal.plan;

import org.jspecify.annotations.NullMarked;
