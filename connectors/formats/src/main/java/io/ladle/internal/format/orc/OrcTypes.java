package io.ladle.internal.format.orc;

import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.internal.format.orc.OrcFormat.Timestamps;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;

/** The ORC type that each of Ladle's is written as, and the way back. */
final class OrcTypes {
  /** The attribute by which Spark knows a type better than by ORC's own. */
  private static final String SPARK_TYPE = "spark.sql.catalyst.type";

  private static final String SPARK_NO_ZONE = "timestamp_ntz";
  private static final int SPARK_DIGITS = 6;

  private OrcTypes() {}

  /** The root of a file. */
  static TypeDescription written(Schema schema, Timestamps timestamps) {
    TypeDescription root = TypeDescription.createStruct();
    schema
        .columns()
        .forEach(
            each ->
                root.addField(OrcFormat.fieldName(each.name()), written(each.type(), timestamps)));
    return root;
  }

  static TypeDescription written(DataType type, Timestamps timestamps) {
    List<TypeDescription> parts =
        type.members().stream().map(member -> written(member.type(), timestamps)).toList();
    return switch (type.kind()) {
      case BOOLEAN -> TypeDescription.createBoolean();
      case INT8 -> TypeDescription.createByte();
      case INT16 -> TypeDescription.createShort();
      case INT32 -> TypeDescription.createInt();
      case INT64, DURATION -> TypeDescription.createLong();
      case FLOAT32 -> TypeDescription.createFloat();
      case FLOAT64 -> TypeDescription.createDouble();
      case DECIMAL ->
          TypeDescription.createDecimal().withScale(type.scale()).withPrecision(type.precision());
      case STRING, NUMERIC, BITS, TIME, UUID, JSON -> TypeDescription.createString();
      case BINARY -> TypeDescription.createBinary();
      case DATE -> TypeDescription.createDate();
      case TIMESTAMP ->
          isNoZoneForSpark(type, timestamps)
              ? TypeDescription.createLong().setAttribute(SPARK_TYPE, SPARK_NO_ZONE)
              : TypeDescription.createTimestamp();
      case INSTANT ->
          timestamps == Timestamps.SPARK
              // Without the attribute, Spark refuses the file.
              ? TypeDescription.createTimestampInstant().setAttribute(SPARK_TYPE, "timestamp")
              : TypeDescription.createTimestamp();
      case LIST -> TypeDescription.createList(parts.get(0));
      case MAP -> TypeDescription.createMap(parts.get(0), parts.get(1));
      case STRUCT -> {
        TypeDescription struct = TypeDescription.createStruct();
        for (int i = 0; i < parts.size(); i++) {
          struct.addField(OrcFormat.fieldName(type.members().get(i).name()), parts.get(i));
        }
        yield struct;
      }
    };
  }

  /** Whether a type is written as Spark's timestamp with no zone, which is a plain number. */
  static boolean isNoZoneForSpark(DataType type, Timestamps timestamps) {
    return type.kind() == DataType.Kind.TIMESTAMP
        && timestamps == Timestamps.SPARK
        && type.scale() <= SPARK_DIGITS;
  }

  /**
   * The type of a file's column.
   *
   * @param digits the scale of timestamps, which ORC does not state
   */
  static DataType read(TypeDescription stored, int digits) {
    List<DataType> parts = children(stored).stream().map(child -> read(child, digits)).toList();
    return switch (stored.getCategory()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case BYTE -> DataType.INT8;
      case SHORT -> DataType.INT16;
      case INT -> DataType.INT32;
      case LONG -> ofLong(Objects.requireNonNullElse(stored.getAttributeValue(SPARK_TYPE), ""));
      case FLOAT -> DataType.FLOAT32;
      case DOUBLE -> DataType.FLOAT64;
      case DECIMAL -> DataType.decimal(stored.getPrecision(), stored.getScale());
      case STRING -> DataType.STRING;
      case CHAR, VARCHAR -> DataType.string(stored.getMaxLength());
      case BINARY, Geometry, Geography -> DataType.BINARY;
      case DATE -> DataType.DATE;
      case TIMESTAMP -> DataType.timestamp(digits);
      case TIMESTAMP_INSTANT -> DataType.instant(digits);
      case LIST -> DataType.list(parts.get(0));
      case MAP ->
          parts.get(0).isNested()
              ? DataType.list(struct(parts, List.of("key", "value")::get))
              : DataType.map(parts.get(0), parts.get(1));
      case STRUCT -> struct(parts, stored.getFieldNames()::get);
      case UNION -> struct(parts, tag -> "member" + tag);
    };
  }

  /** The choice that a type was written with, if it shows that. */
  static Optional<Timestamps> shownBy(TypeDescription type) {
    if (type.getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT
        || SPARK_NO_ZONE.equals(type.getAttributeValue(SPARK_TYPE))) {
      return Optional.of(Timestamps.SPARK);
    }
    if (type.getCategory() == TypeDescription.Category.TIMESTAMP) {
      return Optional.of(Timestamps.PORTABLE);
    }
    // Nanoseconds are in ORC's type under either choice, so Spark's decides.
    return children(type).stream()
        .flatMap(child -> shownBy(child).stream())
        .max(Comparator.naturalOrder());
  }

  /** The parts of a type, of which there may be none. */
  static List<TypeDescription> children(TypeDescription type) {
    return Objects.requireNonNullElse(type.getChildren(), List.of());
  }

  private static DataType ofLong(String sparkType) {
    if (sparkType.equals(SPARK_NO_ZONE)) {
      return DataType.timestamp(SPARK_DIGITS);
    }
    return sparkType.startsWith("interval ") ? DataType.duration(SPARK_DIGITS) : DataType.INT64;
  }

  private static DataType struct(List<DataType> parts, IntFunction<String> names) {
    return parts.isEmpty()
        ? DataType.JSON
        : DataType.struct(
            IntStream.range(0, parts.size())
                .mapToObj(i -> new DataType.Member(names.apply(i), parts.get(i)))
                .toList());
  }
}
