package io.ladle.internal.iceberg.data;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads some of a table's columns from one file, in today's types, deleted rows included. */
final class ColumnReading implements BatchReader {
  private final TaskContext context;
  private final BatchReader rows;
  private final Schema found;
  private final int[] places;
  private final Batch constants;
  private final Batch whole;
  private @Nullable BatchConverter converter;

  ColumnReading(
      TableFiles files,
      RowFile file,
      long start,
      long end,
      List<NestedField> fields,
      TaskContext context)
      throws IOException {
    this.context = context;
    ProjectedFile view =
        new ProjectedFile(
            files.storage().newInputFile(file.path(), file.bytes()), fields, files.mapping());
    Schema schema = IcebergTypes.schema(fields);
    found =
        IcebergTypes.schema(
            fields.stream().filter(field -> view.found().contains(field.name())).toList());
    places = schema.names().stream().mapToInt(view.found()::indexOf).toArray();
    whole = new Batch(schema, Long.MAX_VALUE);
    constants = new Batch(schema, Long.MAX_VALUE);
    for (int i = 0; i < places.length; i++) {
      NestedField field = fields.get(i);
      String given = file.constants().get(String.valueOf(field.fieldId()));
      Object value =
          given == null ? field.initialDefault() : IcebergValues.decode(field.type(), given);
      IcebergValues.set(field.type(), value, constants.vector(i), 0);
    }
    FileRange range = new FileRange(view, start, end < file.bytes() ? end : view.length());
    rows = files.parquet().read(range, found, Options.of(Map.of()), files.maxValueSize(), context);
  }

  @Override
  public @Nullable Batch next() throws IOException {
    for (Batch read = rows.next(); read != null; read = rows.next()) {
      Batch batch = found.size() == 0 ? read : converter(read).convert(read, context::reject);
      if (batch.size() > 0) {
        return found.size() == places.length ? batch : complete(batch);
      }
    }
    return null;
  }

  private BatchConverter converter(Batch read) {
    if (converter == null) {
      converter = new BatchConverter(read.schema(), found);
    }
    return converter;
  }

  private Batch complete(Batch batch) {
    whole.clear();
    for (int row = 0; row < batch.size(); row++) {
      for (int i = 0; i < places.length; i++) {
        if (places[i] < 0) {
          whole.vector(i).copy(row, constants.vector(i), 0);
        } else {
          whole.vector(i).copy(row, batch.vector(places[i]), row);
        }
      }
      whole.setPosition(row, batch.position(row));
    }
    whole.setSize(batch.size());
    return whole;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
