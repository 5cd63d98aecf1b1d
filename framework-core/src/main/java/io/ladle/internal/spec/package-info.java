/** Reads a job's JSON, resolves its variables and checks its keys, finding all faults at once. */
@NullMarked
package io.ladle.internal.spec;

import org.jspecify.annotations.NullMarked;
