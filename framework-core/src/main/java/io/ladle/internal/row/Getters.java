package io.ladle.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.ladle.api.LadleException;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/**
 * Reads a row's values as Java's types. Each arrives exactly, unless the method says otherwise, or
 * the exception names the column. NULL is refused.
 */
public final class Getters {

  private static final DataType MICROS = DataType.timestamp(6);
  private static final DataType NANOS = DataType.duration(9);
  private static final int SHOWN = 60;

  private Getters() {}

  private static Kind kind(Cells row, int column) {
    if (row.isNull(column)) {
      throw row.fault(column, "the value is NULL; ask isNull first");
    }
    return row.type(column).kind();
  }

  static LadleException isNot(Cells row, int column, String what) {
    return row.fault(
        column,
        "the %s \"%s\" is not %s"
            .formatted(row.type(column), Ascii.truncate(text(row, column), SHOWN, "..."), what));
  }

  public static String text(Cells row, int column) {
    return switch (kind(row, column)) {
      case STRING, JSON, LIST, MAP, STRUCT, BITS, NUMERIC -> row.utf8(column);
      case INT8, INT16, INT32, INT64 -> Long.toString(row.number(column));
      default -> row.print(column);
    };
  }

  public static byte[] bytes(Cells row, int column) {
    return switch (kind(row, column)) {
      case BINARY, UUID, STRING, JSON, LIST, MAP, STRUCT -> row.bytes(column);
      default -> text(row, column).getBytes(UTF_8);
    };
  }

  public static boolean flag(Cells row, int column) {
    if (kind(row, column) == Kind.STRING) {
      return row.parseAs(column, DataType.BOOLEAN) == 1;
    }
    return whole(row, column, 0, 1, "true or false") == 1;
  }

  /** A whole number within the bounds of what the caller asks for. */
  public static long whole(Cells row, int column, long least, long most, String what) {
    try {
      long value =
          isWhole(kind(row, column)) ? row.number(column) : decimal(row, column).longValueExact();
      if (value < least || value > most) {
        throw isNot(row, column, what);
      }
      return value;
    } catch (ArithmeticException inexact) {
      throw isNot(row, column, what);
    }
  }

  static boolean isWhole(Kind kind) {
    return switch (kind) {
      case BOOLEAN, INT8, INT16, INT32, INT64 -> true;
      default -> false;
    };
  }

  /** The nearest double. */
  public static double real(Cells row, int column) {
    return switch (kind(row, column)) {
      case FLOAT32, FLOAT64 -> Double.longBitsToDouble(row.number(column));
      case NUMERIC -> Double.parseDouble(row.utf8(column));
      default -> decimal(row, column).doubleValue();
    };
  }

  public static BigDecimal decimal(Cells row, int column) {
    DataType type = row.type(column);
    try {
      return switch (kind(row, column)) {
        case BOOLEAN, INT8, INT16, INT32, INT64 -> BigDecimal.valueOf(row.number(column));
        case DECIMAL ->
            type.isLong()
                ? BigDecimal.valueOf(row.number(column), type.scale())
                : new BigDecimal(new BigInteger(row.bytes(column)), type.scale());
        case BITS -> new BigDecimal(new BigInteger(row.utf8(column), 2));
        default -> new BigDecimal(text(row, column).strip());
      };
    } catch (NumberFormatException notNumber) {
      throw isNot(row, column, "a finite number");
    }
  }

  /** A date or a timestamp, or an instant as the time in UTC. */
  public static LocalDateTime timestamp(Cells row, int column) {
    Kind kind = kind(row, column);
    DataType type = kind == Kind.STRING ? MICROS : row.type(column);
    long value =
        switch (kind) {
          case DATE, TIMESTAMP, INSTANT -> row.number(column);
          case STRING -> row.parseAs(column, MICROS);
          default -> throw isNot(row, column, "a point in time");
        };
    if (value == DataType.INFINITY || value == -DataType.INFINITY) {
      throw isNot(row, column, "finite; read it as a string");
    }
    if (kind == Kind.DATE) {
      return LocalDate.ofEpochDay(value).atStartOfDay();
    }
    Duration since = ticks(value, type);
    return LocalDateTime.ofEpochSecond(since.toSeconds(), since.toNanosPart(), ZoneOffset.UTC);
  }

  public static LocalDate date(Cells row, int column) {
    LocalDateTime timestamp = timestamp(row, column);
    if (!timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw isNot(row, column, "a date alone");
    }
    return timestamp.toLocalDate();
  }

  public static Duration duration(Cells row, int column) {
    return switch (kind(row, column)) {
      case TIME, DURATION -> ticks(row.number(column), row.type(column));
      case STRING -> ticks(row.parseAs(column, NANOS), NANOS);
      default -> throw isNot(row, column, "a time");
    };
  }

  public static LocalTime time(Cells row, int column) {
    Duration since = duration(row, column);
    if (since.isNegative() || since.toDays() > 0) {
      throw isNot(row, column, "a time of day; read it as a string");
    }
    return LocalTime.ofNanoOfDay(since.toNanos());
  }

  private static Duration ticks(long ticks, DataType type) {
    long perSecond = type.ticksPerSecond();
    return Duration.ofSeconds(
        ticks / perSecond, (ticks % perSecond) * (1_000_000_000L / perSecond));
  }
}
