package io.ladle.internal.format.parquet;

import io.ladle.api.data.DataType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.jspecify.annotations.Nullable;

/** The Parquet type that each of Ladle's is written as, with its older name for older readers. */
final class WrittenTypes {
  private static final int INT32_DIGITS = 9;
  private static final int WIDE_BYTES = 16;

  private WrittenTypes() {}

  static SchemaElement element(DataType type) {
    boolean micros = type.ticksPerSecond() == 1_000_000;
    return switch (type.kind()) {
      case BOOLEAN -> of(Type.BOOLEAN, null, null);
      case INT8 -> of(Type.INT32, integer(Byte.SIZE), ConvertedType.INT_8);
      case INT16 -> of(Type.INT32, integer(Short.SIZE), ConvertedType.INT_16);
      case INT32 -> of(Type.INT32, null, null);
      case INT64, DURATION -> of(Type.INT64, null, null);
      case FLOAT32 -> of(Type.FLOAT, null, null);
      case FLOAT64 -> of(Type.DOUBLE, null, null);
      case DECIMAL -> decimal(type);
      case STRING, NUMERIC, BITS ->
          of(Type.BYTE_ARRAY, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
      case BINARY -> of(Type.BYTE_ARRAY, null, null);
      case DATE -> of(Type.INT32, LogicalType.DATE(new DateType()), ConvertedType.DATE);
      case TIME ->
          of(
              Type.INT64,
              LogicalType.TIME(new TimeType(false, unit(micros))),
              micros ? ConvertedType.TIME_MICROS : null);
      case TIMESTAMP, INSTANT ->
          of(
              Type.INT64,
              LogicalType.TIMESTAMP(
                  new TimestampType(type.kind() == DataType.Kind.INSTANT, unit(micros))),
              micros ? ConvertedType.TIMESTAMP_MICROS : null);
      case UUID -> of(Type.FIXED_LEN_BYTE_ARRAY, LogicalType.UUID(new UUIDType()), null);
      case LIST ->
          group(1)
              .setLogicalType(LogicalType.LIST(new ListType()))
              .setConverted_type(ConvertedType.LIST);
      case MAP ->
          group(1)
              .setLogicalType(LogicalType.MAP(new MapType()))
              .setConverted_type(ConvertedType.MAP);
      case STRUCT -> group(type.members().size());
      case JSON -> of(Type.BYTE_ARRAY, LogicalType.JSON(new JsonType()), ConvertedType.JSON);
    };
  }

  private static SchemaElement group(int children) {
    return new SchemaElement().setNum_children(children);
  }

  private static SchemaElement decimal(DataType type) {
    Type narrow = type.precision() <= INT32_DIGITS ? Type.INT32 : Type.INT64;
    LogicalType logical = LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision()));
    return of(type.isLong() ? narrow : Type.FIXED_LEN_BYTE_ARRAY, logical, ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale());
  }

  private static LogicalType integer(int bits) {
    return LogicalType.INTEGER(new IntType((byte) bits, true));
  }

  private static TimeUnit unit(boolean micros) {
    return micros ? TimeUnit.MICROS(new MicroSeconds()) : TimeUnit.NANOS(new NanoSeconds());
  }

  private static SchemaElement of(
      Type physical, @Nullable LogicalType logical, @Nullable ConvertedType converted) {
    SchemaElement element = new SchemaElement().setType(physical);
    element.setLogicalType(logical).setConverted_type(converted);
    return physical == Type.FIXED_LEN_BYTE_ARRAY ? element.setType_length(WIDE_BYTES) : element;
  }
}
