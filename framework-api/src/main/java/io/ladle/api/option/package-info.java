/** The keys that an extension declares once, and the checked values that a job gives them. */
@NullMarked
package io.ladle.api.option;

import org.jspecify.annotations.NullMarked;
