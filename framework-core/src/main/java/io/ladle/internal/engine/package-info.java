/** The client's side of a job: it parses, plans, previews and runs one, and sees it to its end. */
@NullMarked
package io.ladle.internal.engine;

import org.jspecify.annotations.NullMarked;
