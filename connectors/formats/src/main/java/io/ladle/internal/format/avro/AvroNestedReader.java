package io.ladle.internal.format.avro;

import io.ladle.api.data.Batch;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.JsonCell;
import io.ladle.internal.format.binary.SparkCalendar;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Reads records, arrays, maps and unions. A union gives its value, with no wrapper. */
final class AvroNestedReader {
  private record Leaf(ScalarReader reader, Scalar value) {}

  private final JsonCell cell;
  private final NestedWriter json;
  private final SparkCalendar calendar;
  private final long limit;
  private final IdentityHashMap<Schema, IdentityHashMap<DataType, Leaf>> leaves =
      new IdentityHashMap<>();

  AvroNestedReader(SparkCalendar calendar, long limit) {
    this.calendar = calendar;
    this.limit = limit;
    cell = new JsonCell(limit);
    json = cell.json();
  }

  static boolean isNested(Schema schema) {
    return switch (schema.getType()) {
      case RECORD, ARRAY, MAP, UNION -> true;
      default -> false;
    };
  }

  /** Moves the next value into a batch's open row. */
  void read(Schema schema, Decoder in, Batch batch, int column, BadValues bad) throws IOException {
    DataType type = batch.schema().column(column).type();
    try {
      value(schema, type.isNested() ? type : null, in);
    } catch (ValueException e) {
      throw e.inColumn(batch.schema().column(column).name());
    }
    cell.end(batch, batch.size(), column, bad);
  }

  /** Reads a value of a type, or with none, as JSON of whatever shape it has. */
  private void value(Schema schema, @Nullable DataType type, Decoder in) throws IOException {
    switch (schema.getType()) {
      case NULL -> json.writeNull();
      case UNION ->
          value(
              schema.getTypes().get(in.readIndex()),
              type != null && type.kind() == DataType.Kind.JSON && AvroTypes.isChoice(schema)
                  ? null
                  : type,
              in);
      case RECORD -> {
        List<Schema.Field> fields = schema.getFields();
        json.startObject();
        for (int i = 0; i < fields.size(); i++) {
          json.field(FieldNames.column(fields.get(i)));
          value(fields.get(i).schema(), member(type, i), in);
        }
        json.endObject();
      }
      case ARRAY -> {
        json.startList();
        for (long left = in.readArrayStart();
            left > 0;
            left = left > 1 ? left - 1 : in.arrayNext()) {
          value(schema.getElementType(), member(type, 0), in);
        }
        json.endList();
      }
      case MAP -> {
        json.startObject();
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
          json.field(in.readString());
          value(schema.getValueType(), member(type, 1), in);
        }
        json.endObject();
      }
      default -> scalar(leaf(schema, type), in);
    }
  }

  private static @Nullable DataType member(@Nullable DataType type, int index) {
    return type != null && type.isNested() ? type.members().get(index).type() : null;
  }

  private Leaf leaf(Schema schema, @Nullable DataType type) {
    IdentityHashMap<DataType, Leaf> known =
        leaves.computeIfAbsent(schema, unused -> new IdentityHashMap<>());
    Leaf leaf = known.get(type);
    if (leaf == null) {
      Decoding own = calendar.applyTo(AvroTypes.read(schema));
      Decoding decoding = type == null ? own : own.as(type);
      leaf = new Leaf(new ScalarReader(schema, decoding, limit), new Scalar(decoding.type()));
      known.put(type, leaf);
    }
    return leaf;
  }

  private void scalar(Leaf leaf, Decoder in) throws IOException {
    try {
      leaf.reader().read(in, leaf.value().cleared(), 0);
    } catch (ValueException e) {
      cell.spoil(e);
      leaf.value().vector().setNull(0);
    }
    json.value(leaf.value());
  }
}
