/**
 * The language of a filter: a part of SQL's conditions, parsed once and tested on a batch's rows.
 */
@NullMarked
package io.ladle.api.condition;

import org.jspecify.annotations.NullMarked;
