package io.ladle.internal.file.sink;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.Format;
import io.ladle.api.format.ValueLimit;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets aside the rows that have a value which the format cannot hold. */
final class ScreeningWriter implements BatchWriter<FileSink.Receipt> {
  private record Limited(int index, String name, ValueLimit limit) {}

  private record Fault(String column, String reason) {}

  private final BatchWriter<FileSink.Receipt> files;
  private final List<Limited> columns;
  private final TaskContext context;
  private final Map<Integer, Fault> faults = new HashMap<>();
  private @Nullable Batch kept;

  private ScreeningWriter(
      BatchWriter<FileSink.Receipt> files, List<Limited> columns, TaskContext context) {
    this.files = files;
    this.columns = columns;
    this.context = context;
  }

  /** A writer that takes over another. A partition's column is in no file, and has no limit. */
  static BatchWriter<FileSink.Receipt> around(
      BatchWriter<FileSink.Receipt> files,
      Format format,
      Options options,
      FileWritePlan plan,
      Schema input,
      TaskContext context) {
    Options keys = plan.matching(options);
    Set<String> stored = Set.copyOf(plan.table().fileSchema().names());
    List<Limited> columns = new ArrayList<>();
    for (int i = 0; i < input.size(); i++) {
      int index = i;
      Column column = input.column(index);
      format
          .limit(column.type(), keys)
          .filter(limit -> stored.contains(column.name()))
          .ifPresent(limit -> columns.add(new Limited(index, column.name(), limit)));
    }
    return columns.isEmpty() ? files : new ScreeningWriter(files, columns, context);
  }

  @Override
  public void write(Batch batch) throws IOException {
    faults.clear();
    for (Limited column : columns) {
      check(column, batch.vector(column.index()), batch.size());
    }
    Batch sound = faults.isEmpty() ? batch : withoutFaults(batch);
    if (sound.size() > 0) {
      files.write(sound);
    }
  }

  private void check(Limited column, ColumnVector values, int count) {
    for (int row = 0; row < count; row++) {
      try {
        if (!values.isNull(row)) {
          column.limit().check(values, row);
        }
      } catch (ValueException e) {
        faults.putIfAbsent(row, new Fault(column.name(), String.valueOf(e.getMessage())));
      }
    }
  }

  private Batch withoutFaults(Batch batch) throws IOException {
    if (kept == null) {
      kept = new Batch(batch.schema(), Long.MAX_VALUE);
    }
    kept.clear();
    for (int row = 0; row < batch.size(); row++) {
      Fault fault = faults.get(row);
      if (fault != null) {
        context.reject(BadRow.of(batch, row, fault.column(), fault.reason()));
        continue;
      }
      for (int i = 0; i < batch.schema().size(); i++) {
        kept.vector(i).copy(kept.size(), batch.vector(i), row);
      }
      kept.setPosition(kept.size(), batch.position(row));
      kept.endRow();
    }
    return kept;
  }

  @Override
  public FileSink.Receipt finish() throws IOException {
    return files.finish();
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
