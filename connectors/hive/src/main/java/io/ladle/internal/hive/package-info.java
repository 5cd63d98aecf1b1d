/** Tables in Hive's metastore, whose files the {@code file} connector writes and reads. */
@NullMarked
package io.ladle.internal.hive;

import org.jspecify.annotations.NullMarked;
