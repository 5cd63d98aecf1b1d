package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.dialect.ColumnReader;
import io.ladle.api.dialect.ColumnReaders;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.function.ToLongFunction;

/**
 * Reads the cells of a result set, which hold the server's text. The driver's own getters are not
 * exact for 24:00, the infinities and NaN.
 */
final class TextReaders {
  private static final int MICRO_DIGITS = 6;

  private TextReaders() {}

  static ColumnReader of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ColumnReaders.booleans();
      case INT8, INT16, INT32, INT64 -> ColumnReaders.longs();
      case FLOAT32 -> ColumnReaders.floats();
      case FLOAT64 -> ColumnReaders.doubles();
      case DECIMAL -> decimals(type);
      case NUMERIC, STRING, BINARY, BITS, JSON, LIST, MAP, STRUCT -> ColumnReaders.bytes();
      case DATE -> temporal(TextReaders::date);
      case TIME, DURATION -> temporal(text -> time(text, 0));
      case TIMESTAMP, INSTANT -> temporal(TextReaders::timestamp);
      case UUID -> TextReaders::uuid;
    };
  }

  private static ColumnReader decimals(DataType type) {
    ColumnReader finite = ColumnReaders.decimals(type);
    return (result, column, into, row) -> {
      byte[] text = result.getBytes(column);
      if (text != null && text[0] == 'N') {
        throw NumericDecoder.notFinite(type);
      }
      finite.read(result, column, into, row);
    };
  }

  private static void uuid(ResultSet result, int column, ColumnVector into, int row)
      throws SQLException {
    byte[] text = result.getBytes(column);
    if (text == null) {
      into.setNull(row);
      return;
    }
    BytesVector values = (BytesVector) into;
    int to = values.allocate(row, 16);
    for (int at = 0; at < text.length; at += 2) {
      at += text[at] == '-' ? 1 : 0;
      values.buffer()[to++] =
          (byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]));
    }
  }

  private static ColumnReader temporal(ToLongFunction<byte[]> finite) {
    return (result, column, into, row) -> {
      byte[] text = result.getBytes(column);
      if (text == null) {
        into.setNull(row);
      } else if (text[text.length - 1] == 'y') {
        ((LongVector) into).set(row, text[0] == '-' ? -DataType.INFINITY : DataType.INFINITY);
      } else {
        ((LongVector) into).set(row, finite.applyAsLong(text));
      }
    };
  }

  /** Reads {@code 0044-03-15[...][ BC]}, whose year has four digits or more. */
  private static long date(byte[] text) {
    int dash = endOfDigits(text, 0);
    int year = number(text, 0, dash);
    return LocalDate.of(
            text[text.length - 1] == 'C' ? 1 - year : year,
            number(text, dash + 1, dash + 3),
            number(text, dash + 4, dash + 6))
        .toEpochDay();
  }

  /** Reads {@code 24:00:00[.ffffff]}. */
  private static long time(byte[] text, int at) {
    long minutes = number(text, at, at + 2) * 60L + number(text, at + 3, at + 5);
    long micros = minutes * 60 + number(text, at + 6, at + 8);
    int fraction = at + 9;
    int end = fraction < text.length && text[at + 8] == '.' ? endOfDigits(text, fraction) : 0;
    for (int i = fraction; i < fraction + MICRO_DIGITS; i++) {
      micros = micros * 10 + (i < end ? text[i] - '0' : 0);
    }
    return micros;
  }

  /** Reads a date and a time. The session's zone is UTC, so any offset is zero. */
  private static long timestamp(byte[] text) {
    long midnight = (date(text) - Temporals.EPOCH_DAYS) * Temporals.MICROS_PER_DAY;
    return Temporals.fromTimestamp(midnight + time(text, endOfDigits(text, 0) + 7));
  }

  private static int endOfDigits(byte[] text, int start) {
    int end = start;
    while (end < text.length && text[end] >= '0' && text[end] <= '9') {
      end++;
    }
    return end;
  }

  private static int number(byte[] text, int start, int end) {
    int value = 0;
    for (int i = start; i < end; i++) {
      value = value * 10 + text[i] - '0';
    }
    return value;
  }
}
