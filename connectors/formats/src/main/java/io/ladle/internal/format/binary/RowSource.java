package io.ladle.internal.format.binary;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** Decodes one range of a file into a batch, for a {@link RangeReader}. */
public interface RowSource extends Closeable {
  Schema schema();

  /** The file's columns, where it takes a look at a row to tell them. */
  default Schema describe() throws IOException {
    return schema();
  }

  /** Fills an empty batch, positions included. It leaves it empty only at the end. */
  void fill(Batch batch, BadValues bad) throws IOException;

  /** The logical types that the file was written with, if its columns show that. */
  default Optional<Carriers> carriers() {
    return Optional.empty();
  }
}
