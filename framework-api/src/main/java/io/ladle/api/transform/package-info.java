/** Transforms: steps that change rows between the source and the sink. */
@NullMarked
package io.ladle.api.transform;

import org.jspecify.annotations.NullMarked;
