/** Order-independent checksums of rows, and what two of them say about a copy. */
@NullMarked
package io.ladle.internal.verify;

import org.jspecify.annotations.NullMarked;
