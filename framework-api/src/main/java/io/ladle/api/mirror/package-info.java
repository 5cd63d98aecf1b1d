/** What a source and a sink tell each other, so that the target comes to equal the source. */
@NullMarked
package io.ladle.api.mirror;

import org.jspecify.annotations.NullMarked;
