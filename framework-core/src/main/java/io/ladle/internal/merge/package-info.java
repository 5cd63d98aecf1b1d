/** What the shuffle of a merge needs: the sink's request for it, and rows as bytes. */
@NullMarked
package io.ladle.internal.merge;

import org.jspecify.annotations.NullMarked;
