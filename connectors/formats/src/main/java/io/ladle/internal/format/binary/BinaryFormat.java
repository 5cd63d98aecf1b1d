package io.ladle.internal.format.binary;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A format whose files can be cut anywhere, and whose ranges a {@link RowSource} decodes. */
public abstract class BinaryFormat implements Format {
  private final String title;

  /** A format that messages call by a title. */
  protected BinaryFormat(String title) {
    this.title = title;
  }

  /** Starts to decode a range. The columns that are wanted serve a file that names none. */
  protected abstract RowSource rows(
      MarkedStream in, FileRange range, List<Column> wanted, Options options) throws IOException;

  /** The part of a file that tells its columns. */
  protected FileRange head(InputFile file) {
    return new FileRange(file, 0, 0);
  }

  @Override
  public Schema schema(InputFile file, Options options, List<Column> known) throws IOException {
    try (RowSource source = open(head(file), known, options)) {
      return Damage.guard(title, source::describe);
    }
  }

  @Override
  public Map<String, String> toMatch(InputFile stored, Schema schema) throws IOException {
    if (!writeOptions().contains(Carriers.KEY)
        || schema.columns().stream()
            .map(Column::type)
            .allMatch(it -> Carriers.PORTABLE.of(it).equals(it))) {
      return Map.of();
    }
    try (RowSource source = open(head(stored), List.of(), Options.of(Map.of()))) {
      return source
          .carriers()
          .map(shown -> Map.of(Carriers.KEY.name(), Option.spelling(shown)))
          .orElse(Map.of());
    }
  }

  @Override
  public boolean isSplittable(InputFile file, Options options) {
    return true;
  }

  @Override
  public BatchReader read(
      FileRange range, Schema schema, Options options, long maxValueSize, TaskContext context)
      throws IOException {
    return new RangeReader(title, open(range, schema.columns(), options), maxValueSize, context);
  }

  /** The source owns the file's stream. If none can be made, the stream is closed. */
  private RowSource open(FileRange range, List<Column> wanted, Options options) throws IOException {
    MarkedStream in = new MarkedStream(range.file());
    try {
      return Damage.guard(title, () -> rows(in, range, wanted, options));
    } catch (IOException | RuntimeException e) {
      try (in) {
        throw e;
      }
    }
  }
}
