package com.example.plugin;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Files of {@link FormLines}. Ladle's file connector sees to paths, splits and the commit. */
@Extension
public final class FormFormat implements Format {
  @Override
  public String name() {
    return "form";
  }

  @Override
  public String description() {
    return "One row a line, encoded as a web form is";
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of();
  }

  @Override
  public String suffix(Options options) {
    return ".form";
  }

  @Override
  public List<String> extensions() {
    return List.of(".form");
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context) {
    FormLines rows = new FormLines(schema);
    OutputStream buffered = new BufferedOutputStream(out);
    return new FormatWriter() {
      @Override
      public void write(Batch batch) throws IOException {
        rows.write(batch, buffered);
      }

      @Override
      public void finish() throws IOException {
        buffered.flush();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Schema schema(InputFile file, Options options, List<Column> known) throws IOException {
    try (BoundedLines lines = new BoundedLines(file.open(), 0)) {
      return FormLines.schemaOf(lines.next(), known);
    }
  }

  @Override
  public boolean isSplittable(InputFile file, Options options) {
    return true;
  }

  /** A line belongs to the range that holds its first byte, and that offset is its position. */
  @Override
  public BatchReader read(
      FileRange range, Schema schema, Options options, long maxValueSize, TaskContext context)
      throws IOException {
    FormLines rows = new FormLines(schema);
    Batch batch = new Batch(schema, maxValueSize);
    long from = Math.max(0, range.start() - 1);
    SeekableStream in = range.file().open();
    BoundedLines lines = new BoundedLines(in, from);
    return new BatchReader() {
      @Override
      public @Nullable Batch next() throws IOException {
        if (lines.offset() < range.start()) {
          // The line that holds the byte before the range is an earlier range's.
          in.seek(from);
          lines.next();
        }
        batch.clear();
        while (!batch.isFull() && lines.offset() < range.end()) {
          long position = lines.offset();
          String line = lines.next();
          if (line == null) {
            throw new LadleException("it has become shorter since the job was planned");
          }
          rows.read(line, position, batch, context);
        }
        return batch.size() == 0 ? null : batch;
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  @Override
  public Locator locator(FileRange range, Options options) {
    return position -> "the line at byte " + position;
  }
}
