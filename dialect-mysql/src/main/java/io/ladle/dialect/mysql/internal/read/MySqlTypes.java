package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReader;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.dialect.mysql.internal.driver.Client;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Which of Ladle's types each of MySQL's and MariaDB's becomes. */
public final class MySqlTypes implements TypeMapping {
  public static final Option<Boolean> ZERO_DATES_AS_NULL =
      Option.flag(
              "zeroDatesAsNull",
              "On MySQL and MariaDB, read the date 0000-00-00 as NULL. Otherwise it stops the job")
          .orElse(false);

  private static final Set<MySqlType> DATES =
      Set.of(MySqlType.DATE, MySqlType.DATETIME, MySqlType.TIMESTAMP);
  private static final Set<MySqlType> TEXTS =
      Set.of(
          MySqlType.CHAR,
          MySqlType.VARCHAR,
          MySqlType.ENUM,
          MySqlType.SET,
          MySqlType.TINYTEXT,
          MySqlType.TEXT,
          MySqlType.MEDIUMTEXT,
          MySqlType.LONGTEXT);
  private static final int UNSIGNED_BIGINT_DIGITS = 20;

  @Override
  public Optional<ColumnMapping> map(SqlColumn column, Options options) {
    return MySqlType.named(column.typeName())
        .map(type -> mapping(type, column, dataType(type, column), options));
  }

  /** Bytes have no text here: the server would send them as they are. */
  @Override
  public Optional<ColumnMapping> asText(SqlColumn column, Options options) {
    return MySqlType.named(column.typeName())
        .filter(type -> dataType(type, column).kind() != DataType.Kind.BINARY)
        .map(type -> mapping(type, column, DataType.STRING, options));
  }

  @Override
  public Optional<ColumnMapping> asStored(SqlColumn column, Options options) {
    return MySqlType.named(column.typeName())
        .filter(TEXTS::contains)
        .map(type -> mapping(type, column, dataType(type, column), options))
        .map(text -> text.selecting(name -> "CAST(" + text.select().apply(name) + " AS BINARY)"));
  }

  @Override
  public boolean isNullable(SqlColumn column, Options options) {
    return column.nullable()
        || (options.get(ZERO_DATES_AS_NULL)
            && MySqlType.named(column.typeName()).filter(DATES::contains).isPresent());
  }

  /** The type that holds every value of a column, bar dates that are in no calendar. */
  public static DataType dataType(MySqlType type, SqlColumn column) {
    return switch (type) {
      case TINYINT -> DataType.INT8;
      case TINYINT_UNSIGNED, SMALLINT, YEAR -> DataType.INT16;
      case SMALLINT_UNSIGNED, MEDIUMINT, MEDIUMINT_UNSIGNED, INT -> DataType.INT32;
      case INT_UNSIGNED, BIGINT -> DataType.INT64;
      case BIGINT_UNSIGNED -> DataType.decimal(UNSIGNED_BIGINT_DIGITS, 0);
      case DECIMAL -> DataType.decimal(Math.max(column.precision(), 1), column.scale());
      case FLOAT -> DataType.FLOAT32;
      case DOUBLE -> DataType.FLOAT64;
      case BIT -> column.precision() == 1 ? DataType.BOOLEAN : DataType.bits(column.precision());
      case DATE -> DataType.DATE;
      case TIME -> DataType.duration(column.scale());
      case DATETIME -> DataType.timestamp(column.scale());
      case TIMESTAMP -> DataType.instant(column.scale());
      case CHAR, VARCHAR, ENUM, SET -> DataType.string(column.precision());
      case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, INET4, INET6, NULL -> DataType.STRING;
      case BINARY, VARBINARY -> DataType.binary(column.precision());
      case TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, GEOMETRY, VECTOR -> DataType.BINARY;
      case JSON -> DataType.JSON;
      case UUID -> DataType.UUID;
    };
  }

  private static ColumnMapping mapping(
      MySqlType type, SqlColumn column, DataType wanted, Options options) {
    UnaryOperator<String> select =
        switch (type) {
          case FLOAT, DOUBLE -> MySqlTypes::widened;
          case BIT -> name -> "LPAD(BIN(" + unsigned(name) + "), " + column.precision() + ", '0')";
          // A driver reads a whole row at once. What is cut here is refused for its size.
          case LONGTEXT, LONGBLOB, JSON ->
              name -> "LEFT(" + name + ", " + (options.get(MAX_VALUE_SIZE) + 1) + ")";
          default ->
              DATES.contains(type)
                      && options.get(ZERO_DATES_AS_NULL)
                      && wanted.kind() != DataType.Kind.STRING
                  ? name -> "IF(CAST(%1$s AS CHAR) LIKE '0000-00-00%%', '', %1$s)".formatted(name)
                  : asSent(type, options);
        };
    CellParser parser = new CellParser(wanted);
    ColumnReader reader =
        (result, index, into, row) -> {
          byte[] cell = Client.of(result).cell(result, index);
          if (cell == null) {
            into.setNull(row);
          } else {
            parser.parse(cell, 0, cell.length, into, row);
          }
        };
    Ordering ordering = Orderings.of(type, column);
    if (type == MySqlType.DATETIME || type == MySqlType.TIMESTAMP) {
      ordering = ordering.selecting(asSent(type, options));
    }
    return new ColumnMapping(wanted, select, reader, ordering);
  }

  /** Selects a column as it is, unless the driver would then alter its values. */
  private static UnaryOperator<String> asSent(MySqlType type, Options options) {
    boolean altered =
        (type == MySqlType.DATETIME || type == MySqlType.TIMESTAMP)
            && Client.forUrl(String.valueOf(options.asMap().get("url"))).needsTimesAsText();
    return altered ? name -> "CAST(" + name + " AS CHAR)" : UnaryOperator.identity();
  }

  /**
   * The server prints six digits of a FLOAT, and the declared ones of a DOUBLE(m,d), but all of a
   * computed double. Multiplying keeps the sign of zero.
   */
  static String widened(String name) {
    return "(" + name + " * 1e0)";
  }

  /** A BIT comes as bytes from a table but as digits from some expressions; this is digits. */
  static String unsigned(String name) {
    return "CAST(" + name + " AS UNSIGNED)";
  }
}
