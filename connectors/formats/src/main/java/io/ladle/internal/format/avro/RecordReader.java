package io.ladle.internal.format.avro;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.SparkCalendar;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Turns a file's records into rows. A file of anything else has one column, named value. */
final class RecordReader {
  /**
   * A top-level field.
   *
   * @param branches the number of branches, if it is a union; otherwise 0
   * @param nullBranch the branch that means NULL, or -1
   * @param value its type, less a union's NULL where that leaves just one type
   */
  private record Field(String name, int branches, int nullBranch, Schema value) {
    static Field of(String name, Schema schema) {
      List<Schema> types = schema.isUnion() ? schema.getTypes() : List.of();
      List<Schema> values = types.stream().filter(t -> t.getType() != Schema.Type.NULL).toList();
      int nullBranch = types.stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
      return new Field(name, types.size(), nullBranch, values.size() == 1 ? values.get(0) : schema);
    }

    Column column() {
      DataType type = AvroTypes.typeOf(value);
      return new Column(name, type, nullBranch >= 0 || value.getType() == Schema.Type.NULL, null);
    }
  }

  private final Field[] fields;
  private final @Nullable ScalarReader[] scalars;
  private final AvroNestedReader nested;
  private final Batch batch;
  private final BadValues bad;

  /** A reader into a batch whose columns are the file's, or refinements of them. */
  RecordReader(Schema schema, SparkCalendar calendar, Batch batch, BadValues bad) {
    this.batch = batch;
    this.bad = bad;
    fields = fields(schema).toArray(Field[]::new);
    nested = new AvroNestedReader(calendar, batch.maxValueSize());
    scalars = new ScalarReader[fields.length];
    for (int i = 0; i < fields.length; i++) {
      Schema value = fields[i].value();
      if (!AvroNestedReader.isNested(value)) {
        Decoding decoding =
            calendar.applyTo(AvroTypes.read(value)).as(batch.schema().column(i).type());
        scalars[i] = new ScalarReader(value, decoding, batch.maxValueSize());
      }
    }
  }

  static List<Column> columns(Schema schema) {
    return fields(schema).map(Field::column).toList();
  }

  private static Stream<Field> fields(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD) {
      return Stream.of(Field.of("value", schema));
    }
    return schema.getFields().stream()
        .map(field -> Field.of(FieldNames.column(field), field.schema()));
  }

  /** Moves the next record into the batch's open row. */
  void read(Decoder in) throws IOException {
    int row = batch.size();
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      int branch = field.branches() == 0 ? 0 : Objects.checkIndex(in.readIndex(), field.branches());
      ScalarReader scalar = scalars[i];
      if (branch == field.nullBranch()) {
        batch.vector(i).setNull(row);
      } else if (scalar == null) {
        Schema value = field.value();
        nested.read(value.isUnion() ? value.getTypes().get(branch) : value, in, batch, i, bad);
      } else {
        try {
          scalar.read(in, batch.vector(i), row);
        } catch (ValueException e) {
          bad.add(row, i, e);
        }
      }
    }
  }
}
