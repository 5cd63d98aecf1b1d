package io.ladle.internal.file.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Writes one attempt's files, one at a time. */
final class PartWriter implements BatchWriter<FileSink.Receipt> {

  /** More than any format needs for a value besides its name and {@link #SWELLING}. */
  private static final int CELL_BYTES = 48;

  /** How many bytes one byte of a value may become, as hexadecimal digits or an escape. */
  private static final int SWELLING = 3;

  /** A file with less than one part in this many left is full. */
  private static final int LAST_SHARE = 32;

  private final PartStaging staging;
  private final String runId;
  private final Format format;
  private final Schema schema;
  private final Options options;
  private final TaskContext context;
  private final long maxSize;
  private final long fixedRowBytes;
  private int started;
  private @Nullable Batch slice;
  private @Nullable Open open;
  private String folder = "";

  /** The file that is being written. */
  private final class Open {
    final FormatWriter writer;
    long rows;
    long room;

    Open() throws IOException {
      OptionalInt number =
          maxSize == Long.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of(started);
      started++;
      String name = DataFolder.partName(context.task(), runId, number, format.suffix(options));
      writer = format.write(schema, options, staging.start(folder + name), context);
    }

    void measure() throws IOException {
      long held = writer.spill();
      room = maxSize - held - staging.length();
    }
  }

  /** A writer of batches that have the files' own columns. */
  PartWriter(
      PartStaging staging,
      Format format,
      Options options,
      FileWritePlan plan,
      TaskContext context) {
    this.staging = staging;
    this.format = format;
    this.options = options;
    this.context = context;
    runId = plan.runId();
    schema = plan.table().fileSchema();
    maxSize = options.find(FileSinkKeys.MAX_FILE_SIZE).orElse(Long.MAX_VALUE);
    fixedRowBytes = schema.names().stream().mapToLong(name -> CELL_BYTES + name.length()).sum();
  }

  /** Has the rows that follow go to a partition's folder, whose path ends in a slash. */
  void enter(String partition) throws IOException {
    endFile();
    folder = partition;
  }

  @Override
  public Optional<RowEncoding> encoding() {
    return maxSize == Long.MAX_VALUE ? format.encoding(options) : Optional.empty();
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int from = 0; from < batch.size(); ) {
      Open file = file();
      int to = maxSize == Long.MAX_VALUE ? batch.size() : fit(file, batch, from);
      if (to == from) {
        endFile();
      } else {
        file.writer.write(to - from == batch.size() ? batch : slice(batch, from, to));
        file.rows += to - from;
        from = to;
        staging.advance();
      }
    }
  }

  /** The end of the rows that surely fit a file. An empty file takes one row of any size. */
  private int fit(Open file, Batch batch, int from) throws IOException {
    long first = mostBytes(batch, from);
    if (file.room < first) {
      file.measure();
      if (file.rows > 0 && file.room < Math.max(first, maxSize / LAST_SHARE)) {
        return from;
      }
    }
    file.room -= first;
    int to = from + 1;
    for (; to < batch.size(); to++) {
      long bytes = mostBytes(batch, to);
      if (bytes > file.room) {
        break;
      }
      file.room -= bytes;
    }
    return to;
  }

  private long mostBytes(Batch batch, int row) {
    long bytes = fixedRowBytes;
    for (int i = 0; i < schema.size(); i++) {
      if (batch.vector(i) instanceof BytesVector values && !values.isNull(row)) {
        bytes += (long) SWELLING * values.length(row);
      }
    }
    return bytes;
  }

  private Batch slice(Batch batch, int from, int to) {
    if (slice == null) {
      slice = new Batch(schema, Long.MAX_VALUE);
    }
    slice.clear();
    for (int i = 0; i < schema.size(); i++) {
      for (int row = from; row < to; row++) {
        slice.vector(i).copy(row - from, batch.vector(i), row);
      }
    }
    slice.setSize(to - from);
    return slice;
  }

  private Open file() throws IOException {
    if (open == null) {
      open = new Open();
    }
    return open;
  }

  private void endFile() throws IOException {
    Open file = open;
    if (file == null) {
      return;
    }
    file.writer.finish();
    staging.finish(file.rows);
    open = null;
    file.writer.close();
  }

  /** The files so far, of which there may be none. */
  FileSink.Receipt receipt() throws IOException {
    endFile();
    return new FileSink.Receipt(staging.files());
  }

  /** With no rows there is still a file, from which other readers learn the columns. */
  @Override
  public FileSink.Receipt finish() throws IOException {
    if (started == 0) {
      file();
    }
    return receipt();
  }

  @Override
  public void close() throws IOException {
    Open file = open;
    open = null;
    try (staging) {
      if (file != null) {
        file.writer.close();
      }
    }
  }
}
