/**
 * Writes the source of record classes, which need only Hadoop and the JDK. RecordClass is the way
 * in.
 */
@NullMarked
package io.ladle.internal.codegen;

import org.jspecify.annotations.NullMarked;
