package io.ladle.internal.format.avro;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.NotNull;
import io.ladle.internal.format.binary.SparkCalendar;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Writes one container file, encoding each row straight from its batch. */
final class AvroWriter implements FormatWriter {
  private static final int BLOCK_BYTES = 1 << 18;

  /** Tells Spark and Hive that dates before 1582 are proleptic. */
  static final Map<String, String> CALENDAR =
      Map.ofEntries(SparkCalendar.PROLEPTIC, Map.entry("writer.proleptic", "true"));

  private final Column[] columns;
  private final DataFileWriter<Batch> file;
  private final ScalarWriter[] scalars;
  private final @Nullable AvroNestedWriter[] nested;
  private int row;

  AvroWriter(
      Schema schema, String recordName, Carriers carriers, CodecFactory codec, OutputStream out)
      throws IOException {
    columns = schema.columns().toArray(Column[]::new);
    scalars = new ScalarWriter[columns.length];
    nested = new AvroNestedWriter[columns.length];
    for (int i = 0; i < columns.length; i++) {
      DataType type = columns[i].type();
      scalars[i] = new ScalarWriter(type, carriers);
      nested[i] = type.isNested() ? new AvroNestedWriter(type, carriers) : null;
    }
    file = new DataFileWriter<>(new CurrentRow());
    file.setCodec(codec).setSyncInterval(BLOCK_BYTES).setFlushOnEveryBlock(false);
    file.setEncoder(block -> EncoderFactory.get().binaryEncoder(block, null));
    file.setMeta(StoredSchema.KEY, StoredSchema.write(schema));
    CALENDAR.forEach(file::setMeta);
    file.create(AvroTypes.record(recordName, schema.columns(), carriers), out);
  }

  @Override
  public void write(Batch batch) throws IOException {
    try {
      for (row = 0; row < batch.size(); row++) {
        file.append(batch);
      }
    } catch (DataFileWriter.AppendWriteException e) {
      throw e.getCause() instanceof LadleException worded ? worded : e;
    }
  }

  private final class CurrentRow implements DatumWriter<Batch> {
    @Override
    public void setSchema(org.apache.avro.Schema schema) {}

    @Override
    public void write(Batch batch, Encoder out) throws IOException {
      for (int i = 0; i < columns.length; i++) {
        try {
          writeCell(i, batch.vector(i), out);
        } catch (ValueException e) {
          throw e.inColumn(columns[i].name());
        }
      }
    }
  }

  private void writeCell(int index, ColumnVector vector, Encoder out) throws IOException {
    Column column = columns[index];
    boolean absent = vector.isNull(row);
    if (column.nullable()) {
      out.writeIndex(absent ? 0 : 1);
    } else if (absent) {
      throw NotNull.broken();
    }
    if (absent) {
      return;
    }
    AvroNestedWriter parts = nested[index];
    if (parts == null) {
      scalars[index].write(vector, row, out);
    } else {
      parts.write((BytesVector) vector, row, out);
    }
  }

  @Override
  public long spill() throws IOException {
    file.flush();
    return 0;
  }

  @Override
  public void finish() throws IOException {
    file.flush();
  }

  /** Closing the library's writer would complete the file and close the caller's stream. */
  @Override
  public void close() {}
}
