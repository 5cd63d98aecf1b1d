package io.ladle.internal.format.binary;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.format.FileRange;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a range in batches, words the faults of a damaged file, and sets bad rows aside. */
public final class RangeReader implements BatchReader {
  private final String format;
  private final RowSource source;
  private final TaskContext context;
  private final Batch batch;
  private final BadValues bad;

  /** A reader that owns its source. */
  RangeReader(String format, RowSource source, long maxValueSize, TaskContext context) {
    this.format = format;
    this.source = source;
    this.context = context;
    batch = new Batch(source.schema(), maxValueSize);
    bad = new BadValues(batch);
  }

  @Override
  public @Nullable Batch next() throws IOException {
    do {
      batch.clear();
      if (!Damage.guard(format, this::fill)) {
        return null;
      }
      bad.setAside(context);
    } while (batch.size() == 0);
    return batch;
  }

  private boolean fill() throws IOException {
    source.fill(batch, bad);
    return batch.size() > 0;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  /**
   * Words positions that count from the start of their range, for formats that cannot tell how many
   * rows lie before it without reading them.
   */
  public static Locator countingFrom(FileRange range) {
    return position ->
        "row " + position + (range.start() == 0 ? "" : " of the part from byte " + range.start());
  }
}
