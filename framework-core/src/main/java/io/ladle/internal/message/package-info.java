/** The wording of what users read: suggestions, short causes, and the removal of secrets. */
@NullMarked
package io.ladle.internal.message;

import org.jspecify.annotations.NullMarked;
