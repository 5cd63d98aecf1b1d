/** The list of the extensions that come with the engine. */
@NullMarked
package io.ladle.internal.builtin;

import org.jspecify.annotations.NullMarked;
