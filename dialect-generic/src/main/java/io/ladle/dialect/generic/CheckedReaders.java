package io.ladle.dialect.generic;

import io.ladle.api.LadleException;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnReader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Readers that take the driver's own object for a cell, and check it. JDBC's typed getters would
 * turn a value of another type into 0, or round it.
 */
final class CheckedReaders {
  private CheckedReaders() {}

  @FunctionalInterface
  private interface Setter {
    void set(Object value, ColumnVector into, int row) throws SQLException;
  }

  private static ColumnReader reader(Setter setter) {
    return (result, column, into, row) -> {
      Object value = result.getObject(column);
      if (value == null) {
        into.setNull(row);
      } else {
        setter.set(value, into, row);
      }
    };
  }

  static ColumnReader booleans() {
    return reader(
        (value, into, row) -> {
          String text = text(value);
          if (!(value instanceof Boolean) && !text.equals("0") && !text.equals("1")) {
            throw misfit(text, DataType.BOOLEAN);
          }
          ((LongVector) into).set(row, text.equals("true") || text.equals("1") ? 1 : 0);
        });
  }

  /** Reads integers and decimals. */
  static ColumnReader numbers(DataType type) {
    TextForm form = TextForm.of(type);
    boolean isInt64 = type.kind() == DataType.Kind.INT64;
    boolean takesInt = isInt64 || type.kind() == DataType.Kind.INT32;
    return reader(
        (value, into, row) -> {
          if ((takesInt && value instanceof Integer) || (isInt64 && value instanceof Long)) {
            ((LongVector) into).set(row, ((Number) value).longValue());
          } else if (value instanceof Number) {
            parse(form, text(value), type, into, row);
          } else {
            throw misfit(text(value), type);
          }
        });
  }

  static @Nullable String numberLiteral(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value != null && !(value instanceof Number)) {
      throw new LadleException(
          "a column of numbers holds other values too, so it cannot serve to cut the table;"
              + " name another in \"split\": {\"by\": ...}, or set \"tasks\" to 1");
    }
    return value == null ? null : text(value);
  }

  static ColumnReader floats(DataType type) {
    return reader(
        (value, into, row) -> {
          if (!(value instanceof Double || value instanceof Float)) {
            throw misfit(text(value), type);
          }
          ((DoubleVector) into).set(row, ((Number) value).doubleValue());
        });
  }

  static ColumnReader texts() {
    return reader((value, into, row) -> ((BytesVector) into).set(row, text(value)));
  }

  /** Reads values that the database holds as text. */
  static ColumnReader parsed(DataType type) {
    TextForm form = TextForm.of(type);
    return reader(
        (value, into, row) -> {
          if (!(value instanceof String text)) {
            throw misfit(text(value), type);
          }
          parse(form, text, type, into, row);
        });
  }

  static ColumnReader uuids() {
    TextForm form = TextForm.of(DataType.UUID);
    return (result, column, into, row) -> {
      String text = result.getString(column);
      if (text == null) {
        into.setNull(row);
      } else {
        parse(form, text, DataType.UUID, into, row);
      }
    };
  }

  static ColumnReader bytes() {
    return reader(
        (value, into, row) -> {
          BytesVector values = (BytesVector) into;
          if (value instanceof byte[] bytes) {
            values.set(row, bytes);
          } else if (value instanceof Blob blob) {
            long length = blob.length();
            if (length > values.maxValueSize()) {
              throw ValueException.tooLarge(values.maxValueSize());
            }
            values.set(row, length == 0 ? new byte[0] : blob.getBytes(1, (int) length));
            blob.free();
          } else {
            throw new ValueException(
                "\"%s\" is not binary; cast the column in a \"query\"".formatted(value));
          }
        });
  }

  private static void parse(TextForm form, String text, DataType type, ColumnVector into, int row) {
    try {
      form.parse(text, into, row);
    } catch (ValueException unfit) {
      throw misfit(text, type);
    }
  }

  private static String text(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Double number) {
      return shortest(number);
    }
    if (value instanceof String || value instanceof Number || value instanceof Boolean) {
      return value.toString();
    }
    throw new ValueException(
        "a value is neither text nor a number; cast the column in a \"query\"");
  }

  /** Digits that tell a double from all others, and no more than 15 if those do. */
  static String shortest(double number) {
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    for (int digits = 15; ; digits++) {
      BigDecimal rounded = new BigDecimal(number).round(new MathContext(digits));
      if (rounded.doubleValue() == number) {
        return rounded.stripTrailingZeros().toPlainString();
      }
    }
  }

  static ValueException misfit(String value, DataType type) {
    return new ValueException(
        "\"%s\" does not fit %s; make the column \"string\" in the source's \"types\""
            .formatted(value.length() > 60 ? value.substring(0, 60) + "..." : value, type));
  }
}
