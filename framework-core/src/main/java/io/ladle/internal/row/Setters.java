package io.ladle.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * Sets a row's values from Java's types. Each arrives exactly, or the exception names the column.
 * Most go by way of their text, which is where the rules for what a type can hold are kept.
 */
public final class Setters {

  private static final int UUID_BYTES = 16;

  private Setters() {}

  public static void text(Cells row, int column, String value) {
    if (value.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw row.fault(column, "the text holds half of a surrogate pair, which UTF-8 cannot");
    }
    byte[] text = value.getBytes(UTF_8);
    DataType type = row.type(column);
    if (type.kind() == Kind.STRING && holds(type, value.length())) {
      row.setBytes(column, text, 0, text.length);
    } else {
      row.parse(column, text);
    }
  }

  private static boolean holds(DataType type, int length) {
    return type.precision() == 0 || length <= type.precision();
  }

  public static void bytes(Cells row, int column, byte[] value) {
    DataType type = row.type(column);
    if (type.kind() == Kind.STRING || type.isJson()) {
      row.parse(column, value);
    } else if ((type.kind() == Kind.BINARY && holds(type, value.length))
        || (type.kind() == Kind.UUID && value.length == UUID_BYTES)) {
      row.setBytes(column, value, 0, value.length);
    } else {
      throw row.fault(column, "a value of " + value.length + " bytes does not fit " + type);
    }
  }

  public static void flag(Cells row, int column, boolean value) {
    switch (row.type(column).kind()) {
      case BOOLEAN -> row.setNumber(column, value ? 1 : 0);
      case STRING, JSON, LIST, MAP, STRUCT -> text(row, column, Boolean.toString(value));
      default -> whole(row, column, value ? 1 : 0);
    }
  }

  public static void whole(Cells row, int column, long value) {
    Kind kind = row.type(column).kind();
    if (kind == Kind.INT64 || (kind == Kind.INT32 && value == (int) value)) {
      row.setNumber(column, value);
    } else {
      text(row, column, Long.toString(value));
    }
  }

  public static void real(Cells row, int column, double value) {
    Kind kind = row.type(column).kind();
    if (kind == Kind.FLOAT64 || (kind == Kind.FLOAT32 && (float) value == value)) {
      row.setNumber(column, Double.doubleToLongBits(value));
    } else {
      text(row, column, Double.toString(value));
    }
  }

  public static void decimal(Cells row, int column, BigDecimal value) {
    text(row, column, isText(row, column) ? value.toPlainString() : value.toString());
  }

  public static void date(Cells row, int column, LocalDate value) {
    if (row.type(column).kind() == Kind.DATE) {
      row.setNumber(column, value.toEpochDay());
    } else {
      text(row, column, value.toString());
    }
  }

  public static void time(Cells row, int column, LocalTime value) {
    text(row, column, DateTimeFormatter.ISO_LOCAL_TIME.format(value));
  }

  /** A column of instants takes it as the time in UTC. */
  public static void timestamp(Cells row, int column, LocalDateTime value) {
    text(row, column, print(value));
  }

  /** A column with no zone takes the time in UTC. */
  public static void instant(Cells row, int column, Instant value) {
    String utc = print(LocalDateTime.ofInstant(value, ZoneOffset.UTC));
    text(row, column, isText(row, column) ? utc + "+00:00" : utc);
  }

  private static String print(LocalDateTime value) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value).replace('T', ' ');
  }

  private static boolean isText(Cells row, int column) {
    return row.type(column).kind() == Kind.STRING;
  }
}
