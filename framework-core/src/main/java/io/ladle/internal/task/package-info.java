/**
 * What one attempt at a task does, and the files by which tasks report to the client. Nothing here
 * knows MapReduce.
 */
@NullMarked
package io.ladle.internal.task;

import org.jspecify.annotations.NullMarked;
