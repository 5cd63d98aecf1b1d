/** The servers, the tables and files that are moved, and the check of what arrived. */
@NullMarked
package io.ladle.internal.bench.data;

import org.jspecify.annotations.NullMarked;
