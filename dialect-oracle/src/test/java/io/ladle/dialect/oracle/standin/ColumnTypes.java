package io.ladle.dialect.oracle.standin;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's types as H2's, and back as Oracle's driver reports them. Where two share one of H2's, an
 * unusual precision tells them apart, which survives views and subqueries.
 */
final class ColumnTypes {
  static final int JSON = 2016;

  private static final String TYPE =
      "(LONG RAW|INTERVAL (?:YEAR|DAY)(?:\\(\\d\\))? TO (?:MONTH|SECOND)|DOUBLE PRECISION|\\w+)"
          + "(?: ?\\((\\d+|\\*)(?: BYTE| CHAR)?(?:, ?(-?\\d+))?\\))?( WITH (?:LOCAL )?TIME ZONE)?";
  private static final Pattern DEFINITION =
      Pattern.compile(
          "((?:[(,]|\\bADD) ?(?!(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK)\\b)"
              + Sql.NAME
              + " )(?!GENERATED|AS\\b)"
              + TYPE);
  private static final Pattern CAST = Pattern.compile("( AS )" + TYPE + "(?=\\))");

  private static final int NUMBER_DIGITS = 40;
  private static final int FLOAT_TAG = 200;
  private static final int SCALE_TAG = 1000;
  private static final int NATIONAL_TAG = 100_000;
  private static final int LOB_TAG = 2_000_000_000;
  private static final int NO_SCALE = -127;
  private static final String LOCAL = "local time zone";

  private record Reported(String name, int code, int precision, int scale) {}

  /** Each is stored as a LOB whose length is the tag plus its place here. */
  private static final List<Reported> LARGE =
      List.of(
          new Reported("LONG", Types.LONGVARCHAR, Integer.MAX_VALUE, 0),
          new Reported("NCLOB", Types.NCLOB, -1, 0),
          new Reported("XMLTYPE", Types.SQLXML, 0, 0),
          new Reported("JSON", JSON, -1, 0),
          new Reported("LONG RAW", Types.LONGVARBINARY, Integer.MAX_VALUE, 0),
          new Reported("BFILE", -13, 0, 0));

  private ColumnTypes() {}

  /** Translates the types of a table's own columns, and not what only looks like one deeper in. */
  static String inDefinitions(String text) throws SQLException {
    StringBuilder out = new StringBuilder();
    Matcher type = DEFINITION.matcher(text);
    while (type.find()) {
      boolean column = Sql.depth(text, type.start() + 1) <= 1;
      type.appendReplacement(
          out, Matcher.quoteReplacement(column ? type.group(1) + toH2(type) : type.group()));
    }
    return type.appendTail(out).toString();
  }

  static String inCasts(String text) throws SQLException {
    StringBuilder out = new StringBuilder();
    Matcher type = CAST.matcher(text);
    while (type.find()) {
      boolean cast = text.startsWith("CAST(", Sql.opening(text, type.start()) - "CAST".length());
      type.appendReplacement(
          out, Matcher.quoteReplacement(cast ? " AS " + toH2(type) : type.group()));
    }
    return type.appendTail(out).toString();
  }

  private static String toH2(Matcher type) throws SQLException {
    String name = type.group(2);
    String size = type.group(3);
    for (int i = 0; i < LARGE.size(); i++) {
      if (LARGE.get(i).name().equals(name)) {
        return (name.matches("LONG RAW|BFILE") ? "BLOB(" : "CLOB(") + (LOB_TAG + i) + ")";
      }
    }
    if (name.startsWith("INTERVAL")) {
      return name + (size == null ? "" : "(" + size + ")");
    }
    return switch (name) {
      case "NUMBER" -> number(size, type.group(4));
      case "NUMERIC", "DECIMAL", "INTEGER", "INT", "SMALLINT" ->
          number(size == null ? "*" : size, type.group(4));
      case "FLOAT", "DOUBLE PRECISION" ->
          "DECFLOAT(" + (FLOAT_TAG + (size == null ? 126 : Integer.parseInt(size))) + ")";
      case "VARCHAR2", "VARCHAR" -> "VARCHAR(" + length(size, 4000) + ")";
      case "NVARCHAR2" -> "VARCHAR(" + (NATIONAL_TAG + length(size, 2000)) + ")";
      case "CHAR", "NCHAR" -> "CHAR(" + (size == null ? 1 : length(size, 2000)) + ")";
      case "RAW" -> "VARBINARY(" + length(size, 2000) + ")";
      case "TIMESTAMP" -> {
        String zone = type.group(5) == null ? "" : " WITH TIME ZONE";
        boolean local = type.group().contains(" LOCAL ") && !type.group(1).equals(" AS ");
        yield "TIMESTAMP("
            + (size == null ? "6" : size)
            + ")"
            + zone
            + (local ? " COMMENT '" + LOCAL + "'" : "");
      }
      case "DATE", "BINARY_FLOAT", "BINARY_DOUBLE", "BOOLEAN", "CLOB", "BLOB" -> name;
      default -> throw Ora.error(902, "invalid datatype " + name);
    };
  }

  private static String number(@Nullable String precision, @Nullable String scale)
      throws SQLException {
    if (precision == null) {
      return "DECFLOAT(" + NUMBER_DIGITS + ")";
    }
    int digits = precision.equals("*") ? 38 : length(precision, 38);
    int places = scale == null ? 0 : Integer.parseInt(scale);
    return places < 0
        ? "NUMERIC(" + (digits - places * SCALE_TAG) + ")"
        : "NUMERIC(" + digits + ", " + places + ")";
  }

  private static int length(@Nullable String size, int greatest) throws SQLException {
    if (size == null || Integer.parseInt(size) < 1 || Integer.parseInt(size) > greatest) {
      throw Ora.error(910, "the length " + size + " does not suit its datatype");
    }
    return Integer.parseInt(size);
  }

  static ResultSetMetaData describe(ResultSetMetaData h2, Connection session) throws SQLException {
    List<Reported> columns = new ArrayList<>();
    for (int i = 1; i <= h2.getColumnCount(); i++) {
      columns.add(reported(h2, i, session));
    }
    return Forwarder.proxy(
        ResultSetMetaData.class,
        call -> {
          if (call.arguments().length == 0 || !(call.arguments()[0] instanceof Integer column)) {
            return call.on(h2);
          }
          Reported type = columns.get(column - 1);
          return switch (call.name()) {
            case "getColumnTypeName" -> type.code() == Types.SQLXML ? "SYS.XMLTYPE" : type.name();
            case "getColumnType" -> type.code();
            case "getPrecision" -> type.code() == Types.VARBINARY ? 0 : type.precision();
            case "getColumnDisplaySize" -> type.precision();
            case "getScale" -> type.scale();
            case "getTableName", "getSchemaName" -> "";
            default -> call.on(h2);
          };
        });
  }

  private static Reported reported(ResultSetMetaData h2, int column, Connection session)
      throws SQLException {
    int precision = h2.getPrecision(column);
    int scale = h2.getScale(column);
    String name = h2.getColumnTypeName(column);
    if (name.endsWith("LARGE OBJECT")
        && precision >= LOB_TAG
        && precision < LOB_TAG + LARGE.size()) {
      return LARGE.get(precision - LOB_TAG);
    }
    return switch (name) {
      case "DECFLOAT" ->
          number(
              precision > FLOAT_TAG && precision <= FLOAT_TAG + 126 ? precision - FLOAT_TAG : 0,
              NO_SCALE);
      case "NUMERIC" -> {
        if (precision > SCALE_TAG && precision % SCALE_TAG <= 38 && scale == 0) {
          yield number(precision % SCALE_TAG, -precision / SCALE_TAG);
        }
        yield precision <= 38 ? number(precision, scale) : number(0, 0);
      }
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" -> number(0, 0);
      case "REAL" -> new Reported("BINARY_FLOAT", 100, 0, 0);
      case "DOUBLE PRECISION" -> new Reported("BINARY_DOUBLE", 101, 0, 0);
      case "BOOLEAN" -> new Reported("BOOLEAN", Types.BOOLEAN, 0, 0);
      case "CHARACTER" -> new Reported("CHAR", Types.CHAR, precision, 0);
      case "CHARACTER VARYING", "NULL" ->
          precision > NATIONAL_TAG && precision <= NATIONAL_TAG + 2000
              ? new Reported("NVARCHAR2", Types.NVARCHAR, precision - NATIONAL_TAG, 0)
              : new Reported("VARCHAR2", Types.VARCHAR, Math.min(precision, 4000), 0);
      case "BINARY", "BINARY VARYING" ->
          new Reported("RAW", Types.VARBINARY, Math.min(precision, 2000), 0);
      case "CHARACTER LARGE OBJECT" -> new Reported("CLOB", Types.CLOB, -1, 0);
      case "BINARY LARGE OBJECT" -> new Reported("BLOB", Types.BLOB, -1, 0);
      case "DATE", "TIMESTAMP" ->
          new Reported(scale == 0 ? "DATE" : "TIMESTAMP", Types.TIMESTAMP, 0, scale);
      case "TIMESTAMP WITH TIME ZONE" ->
          isLocal(h2, column, session)
              ? new Reported("TIMESTAMP WITH LOCAL TIME ZONE", -102, 0, scale)
              : new Reported(name, -101, 0, scale);
      case "INTERVAL YEAR TO MONTH" -> new Reported("INTERVALYM", -103, Math.min(precision, 9), 0);
      case "INTERVAL DAY TO SECOND", "INTERVAL SECOND" ->
          new Reported("INTERVALDS", -104, Math.min(precision, 9), scale);
      default -> throw Ora.error(902, "Oracle has no type like " + name);
    };
  }

  private static Reported number(int precision, int scale) {
    return new Reported("NUMBER", Types.NUMERIC, precision, scale);
  }

  private static boolean isLocal(ResultSetMetaData h2, int column, Connection session)
      throws SQLException {
    try (PreparedStatement remark =
        session.prepareStatement(
            "SELECT 1 FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?"
                + " AND COLUMN_NAME = ? AND REMARKS = ?")) {
      remark.setString(1, h2.getSchemaName(column));
      remark.setString(2, h2.getTableName(column));
      remark.setString(3, h2.getColumnName(column));
      remark.setString(4, LOCAL);
      try (ResultSet found = remark.executeQuery()) {
        return found.next();
      }
    }
  }
}
