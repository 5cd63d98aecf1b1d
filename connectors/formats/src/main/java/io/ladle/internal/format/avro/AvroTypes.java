package io.ladle.internal.format.avro;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.Decoding.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * The Avro type that each of Ladle's is written as, and the type that each of Avro's is read as.
 */
final class AvroTypes {
  private AvroTypes() {}

  static Schema record(String recordName, List<Column> columns) {
    List<String> names = FieldNames.of(columns.stream().map(Column::name).toList());
    List<Schema.Field> fields = new ArrayList<>();
    for (Column column : columns) {
      String name = names.get(fields.size());
      Schema type = written(column.type());
      Schema.Field field =
          column.nullable()
              ? new Schema.Field(
                  name,
                  Schema.createUnion(Schema.create(Schema.Type.NULL), type),
                  null,
                  JsonProperties.NULL_VALUE)
              : new Schema.Field(name, type);
      if (!name.equals(column.name())) {
        field.addProp(FieldNames.COLUMN_NAME, column.name());
      }
      fields.add(field);
    }
    return Schema.createRecord(recordName, null, null, false, fields);
  }

  static Schema written(DataType type) {
    Schema base =
        Schema.create(
            switch (type.kind()) {
              case BOOLEAN -> Schema.Type.BOOLEAN;
              case INT8, INT16, INT32, DATE -> Schema.Type.INT;
              case INT64, TIME, DURATION, TIMESTAMP, INSTANT -> Schema.Type.LONG;
              case FLOAT32 -> Schema.Type.FLOAT;
              case FLOAT64 -> Schema.Type.DOUBLE;
              case DECIMAL, BINARY -> Schema.Type.BYTES;
              case NUMERIC, STRING, BITS, UUID, JSON, LIST, MAP, STRUCT -> Schema.Type.STRING;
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
