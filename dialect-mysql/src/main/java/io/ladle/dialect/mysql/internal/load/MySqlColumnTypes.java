package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.dialect.mysql.internal.read.MySqlTypes;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The types of a new table's columns. */
final class MySqlColumnTypes {
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int MAX_DECIMAL_DIGITS = 65;
  private static final int MAX_DECIMAL_SCALE = 30;
  private static final int MAX_SECOND_DIGITS = 6;

  /** The bytes in an index's key, and the most that one string of no declared length gets. */
  private static final int MAX_KEY = 3_072;

  private static final int MAX_UNDECLARED = 3_000;

  /** The bytes below which a string of no declared length does not give way to declared ones. */
  private static final int MIN_UNDECLARED = 256;

  private static final int UUID_BYTES = 36;

  private final boolean mariaDb;
  private final List<Column> table;
  private final List<Column> key;

  MySqlColumnTypes(boolean mariaDb, List<Column> table, List<Column> key) {
    this.mariaDb = mariaDb;
    this.table = table;
    this.key = key;
  }

  String of(Column column) {
    return own(column).orElseGet(() -> closest(column, key.contains(column)));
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
          fitsDecimal(type) ? "decimal(" + precision + "," + type.scale() + ")" : text(0, inKey);
      case STRING -> text(precision, inKey);
      case BINARY -> bytes(precision, inKey);
      case BITS -> hasFixedWidth(column) ? "bit(" + precision + ")" : text(precision, inKey);
      case DATE -> "date";
      case TIME, DURATION -> seconds("time", type);
      // TIMESTAMP ends in 2038, so an instant is kept as its time in UTC.
      case TIMESTAMP, INSTANT -> seconds("datetime", type);
      case UUID -> "char(36) CHARACTER SET ascii";
      case JSON, LIST, MAP, STRUCT -> inKey ? text(0, true) : "json";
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

  /**
   * A key's strings keep their declared lengths if that leaves the others some room. Otherwise the
   * long ones share the room equally.
   */
  private long keyLength(int length, int bytesEach) {
    long room = MAX_KEY;
    List<Long> declared = new ArrayList<>();
    int open = 0;
    for (Column column : key) {
      DataType type = column.type();
      if (own(column).isPresent() || !becomesString(column)) {
        room -= fixedBytes(type);
      } else if (isString(type) && type.precision() > 0) {
        declared.add(declaredBytes(type));
      } else {
        open++;
      }
    }
    declared.sort(null);
    long wanted = (long) length * bytesEach;
    long left = room - declared.stream().mapToLong(Long::longValue).sum();
    if (left >= (long) open * MIN_UNDECLARED) {
      return length > 0 ? length : Math.min(MAX_UNDECLARED, left / open) / bytesEach;
    }
    int sharing = declared.size() + open;
    for (long bytes : declared) {
      if (bytes <= room / sharing) {
        room -= bytes;
        sharing--;
      }
    }
    long share = Math.min(MAX_UNDECLARED, room / sharing);
    return (length > 0 ? Math.min(wanted, share) : share) / bytesEach;
  }

  private static boolean becomesString(Column column) {
    DataType type = column.type();
    return switch (type.kind()) {
      case STRING, BINARY, JSON, LIST, MAP, STRUCT -> true;
      case BITS -> !hasFixedWidth(column);
      case DECIMAL, NUMERIC -> !fitsDecimal(type);
      default -> false;
    };
  }

  private static boolean fitsDecimal(DataType type) {
    return type.precision() > 0
        && type.precision() <= MAX_DECIMAL_DIGITS
        && type.scale() <= MAX_DECIMAL_SCALE;
  }

  private static int fixedBytes(DataType type) {
    return switch (type.kind()) {
      case UUID, STRING, DECIMAL, NUMERIC -> UUID_BYTES;
      default -> Long.BYTES;
    };
  }

  private static long declaredBytes(DataType type) {
    return (long) type.precision() * (type.kind() == Kind.BINARY ? 1 : BYTES_PER_CHARACTER);
  }

  /** Whether a row has room for all strings at their declared lengths. */
  private boolean fitsRow() {
    long row = 0;
    long inPage = 0;
    for (Column column : table) {
      DataType type = column.type();
      long bytes = isString(type) ? declaredBytes(type) + 2 : RowWidth.SMALL;
      if (key.contains(column)
          && becomesString(column)
          && (!isString(type) || type.precision() == 0)) {
        bytes = MAX_UNDECLARED;
      }
      row += Math.max(bytes, RowWidth.SMALL);
      inPage += RowWidth.inPage(bytes);
    }
    return row <= RowWidth.MAX && inPage <= RowWidth.MAX_IN_PAGE;
  }

  private static boolean isString(DataType type) {
    return type.kind() == Kind.STRING || type.kind() == Kind.BINARY || type.kind() == Kind.BITS;
  }
}
