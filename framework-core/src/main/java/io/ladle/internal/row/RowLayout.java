package io.ladle.internal.row;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** What the rows of one schema share. Safe for threads. */
final class RowLayout {

  /** A kind is stored as its place here, so new ones go last. */
  private static final List<String> KINDS =
      List.of(
          ("BOOLEAN INT8 INT16 INT32 INT64 FLOAT32 FLOAT64 DECIMAL NUMERIC STRING BINARY BITS DATE"
                  + " TIME DURATION TIMESTAMP INSTANT UUID JSON LIST MAP STRUCT")
              .split(" ", -1));

  private final Schema schema;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Map<DataType, Batch> scratch = new HashMap<>();
  private byte @Nullable [] header;

  RowLayout(Schema schema) {
    this.schema = schema;
  }

  Schema schema() {
    return schema;
  }

  /** The column that a name stands for. */
  synchronized int indexOf(String name) {
    return indexes.computeIfAbsent(name, this::search);
  }

  private int search(String name) {
    try {
      return ColumnNames.require(name, schema.names(), "columns");
    } catch (IllegalArgumentException e) {
      throw new LadleException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Lends out an empty vector of a type, with that type's text form. */
  synchronized <T> T withVector(DataType type, BiFunction<ColumnVector, TextForm, T> work) {
    Batch batch =
        scratch.computeIfAbsent(
            type, key -> new Batch(Schema.of(new Column("", key)), Long.MAX_VALUE));
    batch.clear();
    return work.apply(batch.vector(0), TextForm.of(type));
  }

  /** The columns' names and types, as bytes. */
  synchronized byte[] header() throws IOException {
    if (header == null) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutput out = new DataOutputStream(bytes);
      for (Column column : schema.columns()) {
        Text.writeString(out, column.name());
        out.writeByte(KINDS.indexOf(column.type().kind().name()));
        if (column.type().isNested()) {
          Text.writeString(out, column.type().toString());
        } else {
          WritableUtils.writeVInt(out, column.type().precision());
          WritableUtils.writeVInt(out, column.type().scale());
        }
      }
      header = bytes.toByteArray();
    }
    return header;
  }

  static RowLayout ofHeader(byte[] header) throws IOException {
    ByteArrayInputStream bytes = new ByteArrayInputStream(header);
    DataInput in = new DataInputStream(bytes);
    List<Column> columns = new ArrayList<>();
    while (bytes.available() > 0) {
      String name = Text.readString(in);
      columns.add(new Column(name, readType(in)));
    }
    return new RowLayout(new Schema(columns, List.of()));
  }

  private static DataType readType(DataInput in) throws IOException {
    DataType.Kind kind = DataType.Kind.valueOf(KINDS.get(in.readByte()));
    return switch (kind) {
      case LIST, MAP, STRUCT -> DataType.parse(Text.readString(in));
      default -> new DataType(kind, WritableUtils.readVInt(in), WritableUtils.readVInt(in));
    };
  }
}
