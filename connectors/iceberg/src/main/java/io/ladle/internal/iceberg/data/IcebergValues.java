package io.ladle.internal.iceberg.data;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumSet;
import java.util.Map;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Single values of flat types, between a vector and the objects that Iceberg's library holds. */
public final class IcebergValues {
  private static final int WIDE_BYTES = 16;

  private IcebergValues() {}

  public static @Nullable Object get(Type type, ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof DoubleVector values) {
      return type.typeId() == TypeID.FLOAT
          ? (Object) (float) values.get(row)
          : (Object) values.get(row);
    }
    if (vector instanceof LongVector values) {
      long value = values.get(row);
      return switch (type.typeId()) {
        case BOOLEAN -> value != 0;
        case INTEGER -> (int) value;
        // Parquet stores an infinite date as the greatest, or its negation.
        case DATE -> (int) Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, value));
        case DECIMAL -> BigDecimal.valueOf(value, ((Types.DecimalType) type).scale());
        default -> value;
      };
    }
    return decode(type, ByteBuffer.wrap(((BytesVector) vector).getBytes(row)));
  }

  public static void set(Type type, @Nullable Object value, ColumnVector vector, int row) {
    if (value == null) {
      vector.setNull(row);
    } else if (vector instanceof DoubleVector values) {
      values.set(row, ((Number) value).doubleValue());
    } else if (vector instanceof LongVector values) {
      values.set(row, asLong(type, value));
    } else if (value instanceof BigDecimal number) {
      byte[] digits = number.unscaledValue().toByteArray();
      byte[] wide = new byte[WIDE_BYTES];
      Arrays.fill(wide, (byte) (number.signum() < 0 ? -1 : 0));
      System.arraycopy(digits, 0, wide, WIDE_BYTES - digits.length, digits.length);
      ((BytesVector) vector).set(row, wide);
    } else {
      ((BytesVector) vector).set(row, bytes(type, value));
    }
  }

  private static long asLong(Type type, Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof BigDecimal number) {
      return number.unscaledValue().longValueExact();
    }
    long number = ((Number) value).longValue();
    return type.typeId() == TypeID.DATE && Math.abs(number) == Integer.MAX_VALUE
        ? Long.signum(number) * DataType.INFINITY
        : number;
  }

  private static byte[] bytes(Type type, Object value) {
    return ByteBuffers.toByteArray(Conversions.toByteBuffer(type, value));
  }

  /** A value as plain data: Iceberg's bytes for it, in Base64. */
  public static String encode(Type type, Object value) {
    return Base64.getEncoder().encodeToString(bytes(type, value));
  }

  public static Object decode(Type type, String encoded) {
    return decode(type, ByteBuffer.wrap(Base64.getDecoder().decode(encoded)));
  }

  /** The value of Iceberg's bytes for it, as a file's bounds hold them. */
  public static Object decode(Type type, ByteBuffer bytes) {
    Object value = Conversions.fromByteBuffer(type, bytes);
    return value instanceof CharSequence text ? text.toString() : value;
  }

  /** A column's least or greatest value in a file, if that is known and orders as Ladle's do. */
  public static @Nullable Object bound(
      @Nullable Map<Integer, ByteBuffer> bounds, NestedField field) {
    ByteBuffer bytes = bounds == null ? null : bounds.get(field.fieldId());
    // Bounds leave NaN out, and writers disagree on the order of UUIDs.
    boolean reliable =
        !EnumSet.of(TypeID.FLOAT, TypeID.DOUBLE, TypeID.UUID).contains(field.type().typeId());
    return bytes != null && reliable ? decode(field.type(), bytes) : null;
  }
}
