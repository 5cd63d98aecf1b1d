package io.ladle.dialect.mysql.internal.sql;

import java.sql.Types;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The types of both servers, as far as the protocol tells them apart. */
public enum MySqlType {
  TINYINT(Types.TINYINT),
  TINYINT_UNSIGNED(Types.SMALLINT),
  SMALLINT(Types.SMALLINT),
  SMALLINT_UNSIGNED(Types.INTEGER),
  MEDIUMINT(Types.INTEGER),
  MEDIUMINT_UNSIGNED(Types.INTEGER),
  INT(Types.INTEGER),
  INT_UNSIGNED(Types.BIGINT),
  BIGINT(Types.BIGINT),
  BIGINT_UNSIGNED(Types.BIGINT),
  DECIMAL(Types.DECIMAL),
  FLOAT(Types.REAL),
  DOUBLE(Types.DOUBLE),
  BIT(Types.BIT),
  YEAR(Types.SMALLINT),
  DATE(Types.DATE),
  TIME(Types.TIME),
  DATETIME(Types.TIMESTAMP),
  TIMESTAMP(Types.TIMESTAMP),
  CHAR(Types.CHAR),
  VARCHAR(Types.VARCHAR),
  TINYTEXT(Types.LONGVARCHAR),
  TEXT(Types.LONGVARCHAR),
  MEDIUMTEXT(Types.LONGVARCHAR),
  LONGTEXT(Types.LONGVARCHAR),
  BINARY(Types.BINARY),
  VARBINARY(Types.VARBINARY),
  TINYBLOB(Types.LONGVARBINARY),
  BLOB(Types.LONGVARBINARY),
  MEDIUMBLOB(Types.LONGVARBINARY),
  LONGBLOB(Types.LONGVARBINARY),
  ENUM(Types.VARCHAR),
  SET(Types.VARCHAR),
  JSON(Types.OTHER),
  GEOMETRY(Types.OTHER),
  VECTOR(Types.OTHER),
  UUID(Types.OTHER),
  INET4(Types.OTHER),
  INET6(Types.OTHER),
  /** The type of a bare {@code NULL} in a query. */
  NULL(Types.NULL);

  private final int jdbcType;

  MySqlType(int jdbcType) {
    this.jdbcType = jdbcType;
  }

  /** The type with a {@link #spelling}, if there is one. */
  public static Optional<MySqlType> named(String spelling) {
    return Arrays.stream(values()).filter(type -> type.spelling().equals(spelling)).findFirst();
  }

  /** Its name in SQL, with no length: {@code int unsigned}. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  public int jdbcType() {
    return jdbcType;
  }
}
