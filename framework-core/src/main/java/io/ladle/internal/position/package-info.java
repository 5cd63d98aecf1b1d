/** How far an incremental job has come, and how that is stored and moved with its data. */
@NullMarked
package io.ladle.internal.position;

import org.jspecify.annotations.NullMarked;
