/**
 * What Parquet, ORC, Avro and SequenceFile share: the schema that a file carries, and the values
 * that lie the same way in all three.
 */
@NullMarked
package io.ladle.internal.format.binary;

import org.jspecify.annotations.NullMarked;
