package io.ladle.dialect.generic;

import io.ladle.api.dialect.SqlColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a column holds its values. Drivers disagree on what JDBC's codes mean, so the catalog gives
 * each column the code of one of these.
 *
 * <p>A column is <i>loose</i> if its declaration does not bind its values, as in SQLite. Its driver
 * then names no class for them. Such a column keeps a number as a long or a double.
 */
enum ColumnStorage {
  BOOLEAN(Types.BOOLEAN),
  INT8(Types.TINYINT),
  INT16(Types.SMALLINT),
  INT32(Types.INTEGER),
  INT64(Types.BIGINT),
  FLOAT32(Types.REAL),
  FLOAT64(Types.DOUBLE),
  DECIMAL(Types.DECIMAL),
  TEXT(Types.VARCHAR),
  NATIONAL_TEXT(Types.NVARCHAR),
  LARGE_TEXT(Types.CLOB),
  BYTES(Types.VARBINARY),
  PADDED_BYTES(Types.BINARY),
  LARGE_BYTES(Types.BLOB),
  DATE(Types.DATE),
  TIME(Types.TIME),
  TIMESTAMP(Types.TIMESTAMP),
  INSTANT(Types.TIMESTAMP_WITH_TIMEZONE),
  /** A number whose scale belongs to the value. Its precision, if any, counts its digits. */
  FLOATING_DECIMAL(Types.NUMERIC),
  /** A type of which Ladle knows nothing. */
  UNKNOWN(Types.OTHER),
  HUGE_INTEGER(9001),
  UUID(9002),
  /** Text that the database checks and keeps: JSON, or an enumeration's label. */
  CHECKED_TEXT(9003),
  /** A value whose text the database may read in its own way, such as an interval. */
  PRINTED(9004),
  LOOSE_FLOAT(9005),
  LOOSE_DECIMAL(9006),
  LOOSE_DATE(9007),
  LOOSE_TIME(9008),
  LOOSE_TIMESTAMP(9009),
  LOOSE_ANY(9010);

  /** Drivers give a length or a precision above these for a type that has no limit. */
  private static final int LONGEST = 10_000_000;

  static final int MOST_DIGITS = 1000;
  private static final int UNSIGNED_LONG_DIGITS = 20;

  private final int code;

  ColumnStorage(int code) {
    this.code = code;
  }

  /** That of a column that was {@linkplain #classify classified}. */
  static ColumnStorage of(SqlColumn column) {
    return Stream.of(values())
        .filter(storage -> storage.code == column.jdbcType())
        .findFirst()
        .orElse(UNKNOWN);
  }

  /** The code with which a driver takes NULL for such a column. */
  int nullType() {
    return code > 9000 ? Types.VARCHAR : code;
  }

  /**
   * A column with the code of its storage, and with a precision of 0 where there is no limit.
   *
   * @param valueClass the name of the class that the driver gives its values
   */
  static SqlColumn classify(SqlColumn column, @Nullable String valueClass, boolean signed) {
    String typeName = Objects.requireNonNullElse(column.typeName(), "");
    String name = typeName.toUpperCase(Locale.ROOT);
    boolean loose =
        Object.class.getName().equals(valueClass)
            && !Set.of(Types.OTHER, Types.JAVA_OBJECT, Types.ARRAY, Types.STRUCT)
                .contains(column.jdbcType());
    ColumnStorage storage =
        loose
            ? loose(column, name)
            : strict(column, name, Objects.requireNonNullElse(valueClass, ""), signed);
    int precision = Math.max(0, column.precision());
    int limit =
        switch (storage) {
          // Drivers leave out the last digit, of which not every value fits.
          case HUGE_INTEGER -> precision == 0 ? 0 : Math.max(UNSIGNED_LONG_DIGITS, precision + 1);
          case FLOATING_DECIMAL -> precision > MOST_DIGITS ? 0 : precision;
          case DECIMAL, LOOSE_DECIMAL -> precision;
          default -> loose || precision > LONGEST ? 0 : precision;
        };
    return new SqlColumn(
        column.name(), typeName, storage.code, limit, column.scale(), loose || column.nullable());
  }

  private static ColumnStorage loose(SqlColumn column, String name) {
    if (name.contains("DATETIME") || name.contains("TIMESTAMP")) {
      return LOOSE_TIMESTAMP;
    }
    if (name.equals("TIME")) {
      return LOOSE_TIME;
    }
    return switch (column.jdbcType()) {
      case Types.BOOLEAN, Types.BIT -> BOOLEAN;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> INT64;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> LOOSE_FLOAT;
      // With no precision it may be a column with no type, or an expression.
      case Types.DECIMAL, Types.NUMERIC ->
          column.precision() > 0 && name.matches("DECIMAL|NUMERIC") ? LOOSE_DECIMAL : LOOSE_ANY;
      case Types.CHAR, Types.VARCHAR, Types.CLOB -> TEXT;
      case Types.BINARY, Types.VARBINARY, Types.BLOB -> BYTES;
      case Types.DATE -> LOOSE_DATE;
      default -> LOOSE_ANY;
    };
  }

  private static ColumnStorage strict(
      SqlColumn column, String name, String valueClass, boolean signed) {
    if (name.equals("UUID")) {
      return UUID;
    }
    if (name.matches("JSONB?|ENUM(\\(.*\\))?")) {
      return CHECKED_TEXT;
    }
    if (valueClass.equals(BigInteger.class.getName())) {
      return HUGE_INTEGER;
    }
    boolean decimal = valueClass.equals(BigDecimal.class.getName());
    if (decimal && name.startsWith("DECFLOAT")) {
      return FLOATING_DECIMAL;
    }
    return switch (column.jdbcType()) {
      case Types.BOOLEAN -> BOOLEAN;
      case Types.BIT ->
          valueClass.equals(Boolean.class.getName()) && column.precision() <= 1 ? BOOLEAN : PRINTED;
      case Types.TINYINT -> signed ? INT8 : INT16;
      case Types.SMALLINT -> signed ? INT16 : INT32;
      case Types.INTEGER -> signed ? INT32 : INT64;
      case Types.BIGINT -> decimal ? HUGE_INTEGER : INT64;
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          switch (valueClass) {
            case "java.lang.Float" -> FLOAT32;
            case "java.lang.Double", "" -> FLOAT64;
            // Such as an amount of money, which a double would round.
            default -> decimal ? FLOATING_DECIMAL : PRINTED;
          };
      case Types.DECIMAL, Types.NUMERIC ->
          column.precision() > 0 && column.precision() <= MOST_DIGITS && column.scale() >= 0
              ? DECIMAL
              : FLOATING_DECIMAL;
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR ->
          name.startsWith("INTERVAL") ? PRINTED : TEXT;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR -> NATIONAL_TEXT;
      case Types.CLOB, Types.NCLOB -> LARGE_TEXT;
      case Types.BINARY -> PADDED_BYTES;
      case Types.VARBINARY, Types.LONGVARBINARY -> BYTES;
      case Types.BLOB -> LARGE_BYTES;
      case Types.DATE -> DATE;
      case Types.TIME -> name.endsWith("TZ") ? PRINTED : TIME;
      case Types.TIMESTAMP -> name.endsWith("TZ") ? INSTANT : TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> INSTANT;
      case Types.TIME_WITH_TIMEZONE, Types.SQLXML -> PRINTED;
      default -> valueClass.equals(String.class.getName()) ? PRINTED : UNKNOWN;
    };
  }
}
