/** A job as it goes into the engine, and the report that comes out. */
@NullMarked
package io.ladle.api.job;

import org.jspecify.annotations.NullMarked;
