package io.ladle.dialect.mysql.internal;

import io.ladle.testkit.TypeCase;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The types of each server, with their extreme and awkward values. */
final class TypeTable {
  private static final String LONG = "城".repeat(9000);

  private TypeTable() {}

  static List<TypeCase> mysql() {
    return with(
        TypeCase.of("JSON", "json")
            .with("'{\"城\":\"Zürich 🚲\"}'", "{\"城\": \"Zürich 🚲\"}")
            .with("'null'", "null")
            .with(
                "'[18446744073709551615, 0.30000000000000004]'",
                "[18446744073709551615, 0.30000000000000004]"));
  }

  static List<TypeCase> mariadb() {
    return with(
        texts("JSON", "json", "{\"城\":\"Zürich 🚲\"}", "null"),
        texts(
            "UUID",
            "uuid",
            "f0000000-0000-1000-8000-000000000001",
            "00000000-0000-4000-8000-0000000000ff"),
        texts("INET6", "string", "::1", "2001:db8::ff00:42:8329"),
        texts("INET4", "string", "9.0.0.1", "10.0.0.1"));
  }

  private static List<TypeCase> with(TypeCase... own) {
    return Stream.of(numbers(), strings(), times(), List.of(own)).flatMap(List::stream).toList();
  }

  private static List<TypeCase> numbers() {
    return List.of(
        numbers("TINYINT(1)", "int8", "-7", "0", "1", "4", "127", "-128"),
        numbers("TINYINT UNSIGNED", "int16", "0", "255"),
        numbers("SMALLINT", "int16", "-32768", "32767"),
        numbers("SMALLINT UNSIGNED", "int32", "65535"),
        numbers("MEDIUMINT", "int32", "-8388608", "8388607"),
        numbers("MEDIUMINT UNSIGNED", "int32", "16777215"),
        numbers("INT", "int32", "-2147483648", "2147483647"),
        numbers("INT(8) ZEROFILL", "int64", "12", "4294967295"),
        numbers(
            "BIGINT",
            "int64",
            "-9223372036854775808",
            "9223372036854775806",
            "9223372036854775807"),
        numbers(
            "BIGINT UNSIGNED",
            "decimal(20,0)",
            "0",
            "18446744073709551614",
            "18446744073709551615"),
        numbers("DECIMAL(12,3)", "decimal(12,3)", "-0.001", "48.125", "0.000", "999999999.999"),
        numbers("DECIMAL(6,2) ZEROFILL", "decimal(6,2)", "1.50", "9999.99"),
        numbers("DECIMAL(18,0)", "decimal(18,0)", "-999999999999999999", "7"),
        numbers("DECIMAL(38,2)", "decimal(38,2)", "-" + "9".repeat(36) + ".99", "0.01"),
        numbers(
            "DECIMAL(65,30)",
            "numeric(65,30)",
            "9".repeat(35) + "." + "9".repeat(30),
            "-0." + "0".repeat(29) + "1"),
        numbers("FLOAT", "float32", "0.1", "1.2345678", "1.2345679", "16777216", "1e-45")
            .with("3.4028234e38", "3.4028235e+38"),
        numbers("FLOAT(7,2)", "float32", "1.23", "-99999.99"),
        numbers(
            "DOUBLE",
            "float64",
            "0.3",
            "0.30000000000000004",
            "5e-324",
            "-1.7976931348623157e+308"),
        TypeCase.of("BIT(1)", "boolean").with("b'1'", "true").with("b'0'", "false"),
        bits(10, "0000100101", "0000001010", "0001011100"),
        bits(64, "1".repeat(64), "1".repeat(63) + "0", "0".repeat(64)),
        numbers("YEAR", "int16", "1901", "2155", "0", "2000"));
  }

  private static List<TypeCase> strings() {
    return List.of(
        texts("CHAR(4)", "string(4)", "", "a", "NULL", "it's"),
        texts("VARCHAR(20)", "string(20)", "", "null", "Zürich 🚲", "\\N", "a\tb\nc\rd\0e\\", "x "),
        texts("VARCHAR(9) CHARACTER SET latin1", "string(9)", "é€", "z"),
        texts("VARCHAR(9) CHARACTER SET utf16", "string(9)", "🚲", "a\t"),
        texts("VARCHAR(9) CHARACTER SET sjis", "string(9)", "表", "ソ"),
        texts("VARCHAR(9) CHARACTER SET utf8mb3 COLLATE utf8mb3_bin", "string(9)", "a", "A", "城"),
        texts("TINYTEXT", "string", "é", "z"),
        texts("TEXT", "string", "", LONG),
        texts("LONGTEXT", "string", "x".repeat(70_000), "🚲"),
        texts("ENUM('on','off','7')", "string(3)", "on", "off", "7"),
        texts("SET('b','a')", "string(3)", "", "a", "b", "b,a"),
        bytes("BINARY(2)", "binary(2)", "0000", "ff01", "6120"),
        bytes("VARBINARY(9)", "binary(9)", "", "00", "0000", "e35c090a", "5c4e"),
        bytes("BLOB", "binary", "", "00fffbfe"),
        bytes("LONGBLOB", "binary", "", "fe".repeat(300)),
        TypeCase.of("GEOMETRY", "binary")
            .with("POINT(1, 2)", "\\x000000000101000000000000000000f03f0000000000000040")
            .with(
                "ST_GeomFromText('POINT(0 0)', 3857)", "\\x110f00000101000000" + "00".repeat(16)));
  }

  private static List<TypeCase> times() {
    return List.of(
        texts(
            "DATE",
            "date",
            "0001-01-01",
            "1200-06-15",
            "1582-10-10",
            "1899-12-31",
            "1900-03-01",
            "2000-02-29",
            "2099-12-31",
            "2100-01-01",
            "9999-12-31"),
        texts(
            "TIME(6)",
            "duration(6)",
            "100:15:00",
            "-00:00:00.5",
            "838:59:59",
            "-838:59:59",
            "24:00:00"),
        texts("DATETIME", "timestamp(0)", "2023-09-24 03:00:00", "1969-12-31 23:59:59"),
        texts(
            "DATETIME(6)",
            "timestamp(6)",
            "1600-01-01 00:00:00.654321",
            "1969-12-31 23:59:59.999999",
            "2300-01-01 00:00:00",
            "9999-12-31 23:59:59.999999"),
        TypeCase.of("TIMESTAMP(6) NULL", "instant(6)")
            .with("FROM_UNIXTIME(1698539400.654321)", "2023-10-29 00:30:00.654321+00:00")
            .with("FROM_UNIXTIME(1698543000)", "2023-10-29 01:30:00+00:00"));
  }

  private static TypeCase numbers(String sqlType, String type, String... values) {
    return of(sqlType, type, text -> text, text -> text, values);
  }

  private static TypeCase texts(String sqlType, String type, String... values) {
    return of(sqlType, type, new MySqlDialect().syntax()::literal, text -> text, values);
  }

  private static TypeCase bytes(String sqlType, String type, String... values) {
    return of(sqlType, type, hex -> "X'" + hex + "'", hex -> "\\x" + hex, values);
  }

  private static TypeCase bits(int width, String... values) {
    return of(
        "BIT(" + width + ")",
        "bits(" + width + ")",
        bits -> "b'" + bits + "'",
        bits -> bits,
        values);
  }

  private static TypeCase of(
      String sqlType,
      String type,
      UnaryOperator<String> literal,
      UnaryOperator<String> text,
      String... values) {
    return new TypeCase(
        sqlType,
        type,
        Arrays.stream(values)
            .map(v -> new TypeCase.Value(literal.apply(v), text.apply(v)))
            .toList(),
        true);
  }
}
