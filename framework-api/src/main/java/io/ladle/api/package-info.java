/**
 * What all of Ladle's API shares: the root of the extension points, the job specification and the
 * exceptions.
 */
@NullMarked
package io.ladle.api;

import org.jspecify.annotations.NullMarked;
