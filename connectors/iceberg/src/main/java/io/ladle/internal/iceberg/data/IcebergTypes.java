package io.ladle.internal.iceberg.data;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Ladle's types as Iceberg's, and back. */
public final class IcebergTypes {
  private static final int MICROS = 6;
  private static final int NANOS = 9;

  private IcebergTypes() {}

  /** Ladle's type for the values, unless it has none, as for a variant. */
  public static Optional<DataType> find(Type type) {
    try {
      return Optional.of(of(type));
    } catch (IllegalArgumentException none) {
      return Optional.empty();
    }
  }

  /**
   * Ladle's type for the values.
   *
   * @throws IllegalArgumentException if it has none
   */
  public static DataType of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> DataType.INT32;
      case LONG -> DataType.INT64;
      case FLOAT -> DataType.FLOAT32;
      case DOUBLE -> DataType.FLOAT64;
      case DECIMAL ->
          DataType.decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case DATE -> DataType.DATE;
      case TIME -> DataType.time(MICROS);
      case TIMESTAMP -> point(((Types.TimestampType) type).shouldAdjustToUTC(), MICROS);
      case TIMESTAMP_NANO -> point(((Types.TimestampNanoType) type).shouldAdjustToUTC(), NANOS);
      case STRING -> DataType.STRING;
      case UUID -> DataType.UUID;
      case FIXED -> DataType.binary(((Types.FixedType) type).length());
      case BINARY -> DataType.BINARY;
      case LIST -> DataType.list(of(type.asListType().elementType()));
      case MAP -> DataType.map(of(type.asMapType().keyType()), of(type.asMapType().valueType()));
      case STRUCT ->
          DataType.struct(
              type.asStructType().fields().stream()
                  .map(field -> new DataType.Member(field.name(), of(field.type())))
                  .toList());
      default -> throw new IllegalArgumentException("Ladle has no type for " + type);
    };
  }

  private static DataType point(boolean zoned, int digits) {
    return zoned ? DataType.instant(digits) : DataType.timestamp(digits);
  }

  /** Ladle's columns for some fields. */
  public static Schema schema(List<NestedField> fields) {
    return new Schema(
        fields.stream()
            .map(field -> new Column(field.name(), of(field.type()), field.isOptional(), null))
            .toList(),
        List.of());
  }

  /**
   * The type of a new column. What Iceberg lacks, or Spark would refuse the table for, is a string.
   *
   * @param ids gives an unused field id
   */
  public static Type forNew(DataType type, IntSupplier ids) {
    List<DataType.Member> parts = type.members();
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT8, INT16, INT32 -> Types.IntegerType.get();
      case INT64 -> Types.LongType.get();
      case FLOAT32 -> Types.FloatType.get();
      case FLOAT64 -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case BINARY -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case UUID -> Types.UUIDType.get();
      case TIMESTAMP ->
          type.scale() > MICROS ? Types.StringType.get() : Types.TimestampType.withoutZone();
      case INSTANT ->
          type.scale() > MICROS ? Types.StringType.get() : Types.TimestampType.withZone();
      case LIST -> Types.ListType.ofOptional(ids.getAsInt(), forNew(parts.get(0).type(), ids));
      case MAP ->
          Types.MapType.ofOptional(
              ids.getAsInt(),
              ids.getAsInt(),
              forNew(parts.get(0).type(), ids),
              forNew(parts.get(1).type(), ids));
      case STRUCT ->
          StructType.of(
              parts.stream()
                  .map(
                      part ->
                          NestedField.optional(
                              ids.getAsInt(), part.name(), forNew(part.type(), ids)))
                  .toList());
      default -> Types.StringType.get();
    };
  }

  /** The fields and all that they hold, depth first. */
  public static Stream<NestedField> flatten(List<NestedField> fields) {
    return fields.stream()
        .flatMap(
            field ->
                Stream.concat(
                    Stream.of(field),
                    field.type().isNestedType()
                        ? flatten(field.type().asNestedType().fields())
                        : Stream.empty()));
  }
}
