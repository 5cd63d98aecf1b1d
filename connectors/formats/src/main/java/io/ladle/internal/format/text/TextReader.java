package io.ladle.internal.format.text;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.format.FileRange;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Fills batches from the records that start in a range, and sets bad rows aside. */
public final class TextReader implements BatchReader {
  /** Turns records into rows. */
  @FunctionalInterface
  public interface Decoder {
    /**
     * Sets the row after a batch's last to the present record.
     *
     * @return false for a record that is no row, such as a blank line
     * @throws BadRecord if it should be a row and cannot be one
     */
    boolean decode(Records records, Batch batch) throws IOException;
  }

  private final Records records;

  private final Decoder decoder;
  private final Batch batch;
  private final TaskContext context;
  private boolean ended;

  /** A reader that takes over some records. */
  public TextReader(Records records, Decoder decoder, Batch batch, TaskContext context) {
    this.records = records;
    this.decoder = decoder;
    this.batch = batch;
    this.context = context;
  }

  /**
   * The records that start in a range.
   *
   * @param head the file's records, just before the first of data; the result takes them over
   * @param doubt is there if the syntax's quote may be data
   */
  public static Records seek(
      FileRange range,
      TextFile file,
      Records head,
      Syntax syntax,
      @Nullable QuoteDoubt doubt,
      long maxValueSize)
      throws IOException {
    Records records = head;
    if (range.start() > 0) {
      head.close();
      long start = Boundary.find(file, syntax, head.nextOffset(), range, maxValueSize);
      if (doubt != null) {
        long line = Boundary.find(file, doubt.bare(), head.nextOffset(), range, maxValueSize);
        start = line != start && doubt.isBare(true) ? line : start;
      }
      records = new Records(file, start, syntax, maxValueSize);
    }
    records.doubtQuotes(doubt);
    records.stopAt(file.isSeekable() ? range.end() : Long.MAX_VALUE);
    return records;
  }

  @Override
  public @Nullable Batch next() throws IOException {
    batch.clear();
    while (!ended && !batch.isFull()) {
      ended = !records.nextInRange();
      if (!ended) {
        readRow();
      }
    }
    return batch.size() == 0 ? null : batch;
  }

  private void readRow() throws IOException {
    try {
      if (decoder.decode(records, batch)) {
        batch.setPosition(batch.size(), records.position());
        batch.endRow();
      }
    } catch (BadRecord bad) {
      context.reject(new BadRow(records.position(), bad.column(), bad.reason(), records.content()));
      if (batch.size() == 0) {
        // Its values would count towards a full batch that has no rows.
        batch.clear();
      }
    }
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
