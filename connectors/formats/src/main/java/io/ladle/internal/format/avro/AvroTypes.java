package io.ladle.internal.format.avro;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.Decoding.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * The Avro type that each of Ladle's is written as, and the type that each of Avro's is read as.
 */
final class AvroTypes {
  private static final int MOST_PARTS = 100_000;

  private static final int DEEPEST = 200;

  private AvroTypes() {}

  /** The record of a struct inside it is named after the fields that lead to it. */
  static Schema record(String recordName, List<Column> columns, Carriers carriers) {
    List<String> names = FieldNames.of(columns.stream().map(Column::name).toList());
    List<Schema.Field> fields = new ArrayList<>();
    for (Column column : columns) {
      String name = names.get(fields.size());
      Schema type = written(column.type(), recordName + "_." + name, carriers);
      Schema.Field field =
          column.nullable()
              ? new Schema.Field(name, orNull(type), null, JsonProperties.NULL_VALUE)
              : new Schema.Field(name, type);
      if (!name.equals(column.name())) {
        field.addProp(FieldNames.COLUMN_NAME, column.name());
      }
      fields.add(field);
    }
    return Schema.createRecord(recordName, null, null, false, fields);
  }

  private static Schema orNull(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  private static Schema written(DataType type, String name, Carriers carriers) {
    List<DataType.Member> members = type.members();
    return switch (type.kind()) {
      case LIST -> Schema.createArray(orNull(written(members.get(0).type(), name, carriers)));
      case MAP -> Schema.createMap(orNull(written(members.get(1).type(), name, carriers)));
      case STRUCT ->
          record(
              name + "_record",
              members.stream().map(field -> new Column(field.name(), field.type())).toList(),
              carriers);
      default -> scalar(type.kind() == DataType.Kind.UUID ? type : carriers.of(type));
    };
  }

  /** The type that one of Ladle's is read as, if no stored schema says more. */
  static DataType carrier(DataType type) {
    return typeOf(written(type, "carrier", Carriers.ALL));
  }

  /** What no type holds is JSON: a choice of types, a record in itself, or one with no fields. */
  static DataType typeOf(Schema schema) {
    try {
      return typeOf(schema, 0, new AtomicInteger());
    } catch (IllegalArgumentException e) {
      return DataType.JSON;
    }
  }

  private static DataType typeOf(Schema schema, int depth, AtomicInteger parts) {
    // Records that each name the one before twice would make a type of any size.
    if (parts.incrementAndGet() > MOST_PARTS || depth > DEEPEST) {
      throw new IllegalArgumentException("the type has no end");
    }
    return switch (schema.getType()) {
      case UNION ->
          isChoice(schema) ? DataType.JSON : typeOf(values(schema).get(0), depth + 1, parts);
      case ARRAY -> DataType.list(typeOf(schema.getElementType(), depth + 1, parts));
      case MAP -> DataType.map(DataType.STRING, typeOf(schema.getValueType(), depth + 1, parts));
      case RECORD ->
          DataType.struct(
              schema.getFields().stream()
                  .map(
                      field ->
                          new DataType.Member(
                              FieldNames.column(field), typeOf(field.schema(), depth + 1, parts)))
                  .toList());
      default -> read(schema).type();
    };
  }

  /** Whether a union is more than one type and NULL. */
  static boolean isChoice(Schema union) {
    return values(union).size() != 1;
  }

  private static List<Schema> values(Schema union) {
    return union.getTypes().stream().filter(type -> type.getType() != Schema.Type.NULL).toList();
  }

  private static Schema scalar(DataType type) {
    Schema base =
        Schema.create(
            switch (type.kind()) {
              case BOOLEAN -> Schema.Type.BOOLEAN;
              case INT8, INT16, INT32, DATE -> Schema.Type.INT;
              case INT64, TIME, DURATION, TIMESTAMP, INSTANT -> Schema.Type.LONG;
              case FLOAT32 -> Schema.Type.FLOAT;
              case FLOAT64 -> Schema.Type.DOUBLE;
              case DECIMAL, BINARY -> Schema.Type.BYTES;
              default -> Schema.Type.STRING;
            });
    boolean micros = type.ticksPerSecond() == 1_000_000;
    return switch (type.kind()) {
      case DECIMAL -> LogicalTypes.decimal(type.precision(), type.scale()).addToSchema(base);
      case DATE -> LogicalTypes.date().addToSchema(base);
      case TIME -> micros ? LogicalTypes.timeMicros().addToSchema(base) : base;
      case TIMESTAMP ->
          (micros ? LogicalTypes.localTimestampMicros() : LogicalTypes.localTimestampNanos())
              .addToSchema(base);
      case INSTANT ->
          (micros ? LogicalTypes.timestampMicros() : LogicalTypes.timestampNanos())
              .addToSchema(base);
      case UUID -> LogicalTypes.uuid().addToSchema(base);
      default -> base;
    };
  }

  /**
   * How a type that is not nested is read. As Avro asks, a logical type that is unknown or does not
   * fit is ignored.
   */
  static Decoding read(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      DataType type = DataType.decimal(decimal.getPrecision(), decimal.getScale());
      return new Decoding(type, Form.UNSCALED);
    }
    String logical = Objects.requireNonNullElse(schema.getProp("logicalType"), "");
    return switch (schema.getType()) {
      case BOOLEAN -> natural(DataType.BOOLEAN);
      case INT ->
          switch (logical) {
            case "date" -> new Decoding(DataType.DATE, Form.DAYS);
            case "time-millis" -> new Decoding(DataType.time(3), Form.MILLIS);
            default -> natural(DataType.INT32);
          };
      case LONG ->
          switch (logical) {
            case "time-micros" -> natural(DataType.time(6));
            case "timestamp-millis" -> new Decoding(DataType.instant(3), Form.MILLIS);
            case "timestamp-micros" -> natural(DataType.instant(6));
            case "timestamp-nanos" -> natural(DataType.instant(9));
            case "local-timestamp-millis" -> new Decoding(DataType.timestamp(3), Form.MILLIS);
            case "local-timestamp-micros" -> natural(DataType.timestamp(6));
            case "local-timestamp-nanos" -> natural(DataType.timestamp(9));
            default -> natural(DataType.INT64);
          };
      case FLOAT -> natural(DataType.FLOAT32);
      case DOUBLE -> natural(DataType.FLOAT64);
      case BYTES ->
          logical.equals("big-decimal")
              ? new Decoding(DataType.NUMERIC, Form.TEXT)
              : natural(DataType.BINARY);
      case FIXED -> fixed(logical, schema.getFixedSize());
      case STRING ->
          new Decoding(logical.equals("uuid") ? DataType.UUID : DataType.STRING, Form.TEXT);
      default -> new Decoding(DataType.STRING, Form.TEXT);
    };
  }

  private static Decoding fixed(String logical, int size) {
    if (logical.equals("duration") && size == 12) {
      return new Decoding(DataType.STRING, Form.INTERVAL);
    }
    return natural(logical.equals("uuid") && size == 16 ? DataType.UUID : DataType.binary(size));
  }

  private static Decoding natural(DataType type) {
    return new Decoding(type, Form.NATURAL);
  }
}
