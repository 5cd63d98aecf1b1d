package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.dialect.mysql.internal.read.MySqlTypes;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The types of a new table's columns. */
final class NewColumnTypes {
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int MAX_DECIMAL_DIGITS = 65;
  private static final int MAX_DECIMAL_SCALE = 30;
  private static final int MAX_SECOND_DIGITS = 6;
  private static final int MAX_CHAR_LENGTH = 255;

  /** The server's limits in bytes, less some room for what it and a staging table add. */
  private static final int MAX_ROW = 65_000;

  private static final int MAX_ROW_IN_PAGE = 7_900;
  private static final int MAX_KEY = 3_000;

  private static final int MAX_LONE_KEY = 3_072;

  /** The most that a number, a time or a reference to a long value takes in a row. */
  private static final int SMALL = 42;

  private final boolean mariaDb;
  private final List<Column> table;

  NewColumnTypes(boolean mariaDb, List<Column> table) {
    this.mariaDb = mariaDb;
    this.table = table;
  }

  String of(Column column, boolean inKey) {
    return own(column).orElseGet(() -> closest(column, inKey));
  }

  /** The type that a column had in MySQL or MariaDB, where Ladle's type does not tell it. */
  private Optional<String> own(Column column) {
    DataType type = column.type();
    return Bindings.origin(column)
        .map(
            origin ->
                switch (origin) {
                  case TINYINT_UNSIGNED,
                      SMALLINT_UNSIGNED,
                      MEDIUMINT,
                      MEDIUMINT_UNSIGNED,
                      INT_UNSIGNED,
                      BIGINT_UNSIGNED,
                      YEAR,
                      GEOMETRY ->
                      isUnchanged(origin, type) ? origin.spelling() : null;
                  case UUID, INET4, INET6 ->
                      mariaDb && isUnchanged(origin, type) ? origin.spelling() : null;
                  case BIT -> type.kind() == Kind.BOOLEAN ? "bit(1)" : null;
                  case TIMESTAMP -> type.kind() == Kind.INSTANT ? seconds("timestamp", type) : null;
                  default -> null;
                });
  }

  private static boolean isUnchanged(MySqlType origin, DataType type) {
    SqlColumn plain = new SqlColumn("", origin.spelling(), origin.jdbcType(), 0, 0, true);
    return MySqlTypes.dataType(origin, plain).equals(type);
  }

  private String closest(Column column, boolean inKey) {
    DataType type = column.type();
    int precision = type.precision();
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case INT8 -> "tinyint";
      case INT16 -> "smallint";
      case INT32 -> "int";
      case INT64 -> "bigint";
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case DECIMAL, NUMERIC ->
          precision > 0 && precision <= MAX_DECIMAL_DIGITS && type.scale() <= MAX_DECIMAL_SCALE
              ? "decimal(" + precision + "," + type.scale() + ")"
              : text(0, inKey);
      case STRING -> text(precision, inKey);
      case BINARY -> bytes(precision, inKey);
      case BITS -> hasFixedWidth(column) ? "bit(" + precision + ")" : text(precision, inKey);
      case DATE -> "date";
      case TIME, DURATION -> seconds("time", type);
      // TIMESTAMP ends in 2038, so an instant is kept as its time in UTC.
      case TIMESTAMP, INSTANT -> seconds("datetime", type);
      case UUID -> "char(36) CHARACTER SET ascii";
      case JSON -> inKey ? text(0, true) : "json";
    };
  }

  private static boolean hasFixedWidth(Column column) {
    int width = column.type().precision();
    Column.Origin origin = column.origin();
    return width > 0
        && width <= Long.SIZE
        && origin != null
        && origin.typeName().matches("bit(\\([0-9]+\\))?");
  }

  private static String seconds(String name, DataType type) {
    return name + "(" + Math.min(type.scale(), MAX_SECOND_DIGITS) + ")";
  }

  /** A key compares exactly, since its source may hold both {@code a} and {@code A}. */
  private String text(int length, boolean inKey) {
    if (inKey) {
      return "varchar(%s) CHARACTER SET utf8mb4 COLLATE %s"
          .formatted(
              keyLength(length, BYTES_PER_CHARACTER),
              mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }
    return (length > 0 && fitsRow() ? "varchar(" + length + ")" : "longtext")
        + " CHARACTER SET utf8mb4";
  }

  private String bytes(int length, boolean inKey) {
    if (inKey) {
      return "varbinary(" + keyLength(length, 1) + ")";
    }
    return length > 0 && fitsRow() ? "varbinary(" + length + ")" : "longblob";
  }

  /** A string that is too long for an index shares one with all others that may be in the key. */
  private long keyLength(int length, int bytesEach) {
    if (length > 0 && length <= MAX_LONE_KEY / bytesEach) {
      return length;
    }
    long strings = table.stream().filter(c -> !c.nullable() && isString(c.type())).count();
    return Math.max(MAX_CHAR_LENGTH, MAX_KEY / bytesEach / Math.max(strings, 1));
  }

  /** Whether a row has room for all strings at their declared lengths. */
  private boolean fitsRow() {
    long row = 0;
    long inPage = 0;
    for (Column column : table) {
      DataType type = column.type();
      int bytesEach = type.kind() == Kind.BINARY ? 1 : BYTES_PER_CHARACTER;
      long bytes = isString(type) ? (long) type.precision() * bytesEach + 2 : SMALL;
      row += Math.max(bytes, SMALL);
      // InnoDB moves a value out of the page only if it may be longer than 255 bytes.
      inPage += bytes > 2 && bytes <= MAX_CHAR_LENGTH + 2 ? bytes : SMALL;
    }
    return row <= MAX_ROW && inPage <= MAX_ROW_IN_PAGE;
  }

  private static boolean isString(DataType type) {
    return type.kind() == Kind.STRING || type.kind() == Kind.BINARY || type.kind() == Kind.BITS;
  }
}
