package io.ladle.dialect.oracle.internal;

import io.ladle.testkit.TypeCase;
import java.util.List;

/** Oracle's types with their extreme and awkward values, in SQL that Oracle 23 takes. */
final class OracleTypeCases {
  private static final String NINES = "9".repeat(38);

  private OracleTypeCases() {}

  static List<TypeCase> all() {
    return List.of(
        TypeCase.of("NUMBER(9)", "int32").with("-999999999").with("0").with("999999999"),
        TypeCase.of("NUMBER(18)", "int64").with("-999999999999999999").with("2147483648"),
        TypeCase.of("NUMBER(19)", "decimal(19,0)").with("9999999999999999999").with("-1"),
        TypeCase.of("INTEGER", "decimal(38,0)").with(NINES).with("-" + NINES),
        TypeCase.of("NUMBER(18,4)", "decimal(18,4)")
            .with("99999999999999.9999")
            .with("-0.0001")
            .with("7", "7.0000"),
        TypeCase.of("NUMBER(20,4)", "decimal(20,4)").with("3.1416").with("50000", "50000.0000"),
        TypeCase.of("NUMBER(5,-2)", "decimal(7,0)").with("9999900").with("-100"),
        TypeCase.of("NUMBER(2,5)", "decimal(5,5)").with("0.00099").with("-0.00001"),
        TypeCase.of("NUMBER(38,-2)", "numeric(40,0)").with(NINES + "00"),
        TypeCase.of("NUMBER", "numeric")
            .with("50000")
            .with("3.1416")
            .with("1e-40", "0." + "0".repeat(39) + "1")
            .with("-1e125", "-1" + "0".repeat(125))
            .with("0." + NINES),
        TypeCase.of("FLOAT", "numeric").with("0.1").with("1." + "1".repeat(36)),
        TypeCase.of("FLOAT(10)", "numeric").with("123.4").with("-0.5"),
        TypeCase.of("BINARY_FLOAT", "float32")
            .with("TO_BINARY_FLOAT('0.1')", "0.1")
            .with("TO_BINARY_FLOAT('NaN')", "NaN")
            .with("TO_BINARY_FLOAT('INF')", "Infinity")
            .with("TO_BINARY_FLOAT('-INF')", "-Infinity"),
        TypeCase.of("BINARY_DOUBLE", "float64")
            .with("TO_BINARY_DOUBLE('0.30000000000000004')", "0.30000000000000004")
            .with("TO_BINARY_DOUBLE('0.3')", "0.3")
            .with("TO_BINARY_DOUBLE('NaN')", "NaN")
            .with("TO_BINARY_DOUBLE('-INF')", "-Infinity"),
        TypeCase.of("BOOLEAN", "boolean").with("true").with("false"),
        TypeCase.of("VARCHAR2(20 CHAR)", "string(20)")
            .with("'it''s'", "it's")
            .with("'a'", "a")
            .with("'a '", "a ")
            .with("'Zürich 🚲'", "Zürich 🚲"),
        TypeCase.of("CHAR(4)", "string(4)").with("'a'", "a   ").with("'abcd'", "abcd"),
        TypeCase.of("NVARCHAR2(20)", "string(20)")
            .with("UNISTR('\\57CE\\D83D\\DEB2')", "城🚲")
            .with("'a\\b''c'", "a\\b'c"),
        TypeCase.of("RAW(16)", "binary(16)")
            .with("HEXTORAW('00FF')", "\\x00ff")
            .with("HEXTORAW('00')", "\\x00")
            .with("HEXTORAW('80')", "\\x80"),
        TypeCase.of("DATE", "timestamp(0)")
            .with(date("2022-08-09 17:45:31"), "2022-08-09 17:45:31")
            .with(date("0001-01-01 00:00:00"), "0001-01-01 00:00:00")
            .with(date("1200-06-15 00:00:01"), "1200-06-15 00:00:01")
            .with(date("-0044-03-15 12:00:00"), "0044-03-15 (BC) 12:00:00")
            .with(date("9999-12-31 23:59:59"), "9999-12-31 23:59:59"),
        TypeCase.of("TIMESTAMP", "timestamp(6)")
            .with("TIMESTAMP '2023-03-26 02:30:00.654321'", "2023-03-26 02:30:00.654321")
            .with("TIMESTAMP '1600-01-01 00:00:00'", "1600-01-01 00:00:00")
            .with("TIMESTAMP '9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
        TypeCase.of("TIMESTAMP(9)", "timestamp(9)")
            .with("TIMESTAMP '2022-08-09 17:45:31.987654321'", "2022-08-09 17:45:31.987654321")
            .with("TIMESTAMP '2022-08-09 17:45:31.987654322'", "2022-08-09 17:45:31.987654322")
            .with("TIMESTAMP '1969-12-31 23:59:59.000000001'", "1969-12-31 23:59:59.000000001"),
        TypeCase.of("TIMESTAMP(3) WITH TIME ZONE", "instant(3)")
            .with("TIMESTAMP '2023-10-29 02:30:00.125 +02:00'", "2023-10-29 00:30:00.125+00:00")
            .with("TIMESTAMP '2023-10-29 02:30:00.125 +01:00'", "2023-10-29 01:30:00.125+00:00"),
        TypeCase.of("TIMESTAMP(9) WITH LOCAL TIME ZONE", "instant(9)")
            .with(
                "TIMESTAMP '1969-07-20 21:17:40.000000001 +01:00'",
                "1969-07-20 20:17:40.000000001+00:00")
            .with("TIMESTAMP '2023-01-01 00:00:00'", "2023-01-01 00:00:00+00:00"),
        TypeCase.of("INTERVAL YEAR(4) TO MONTH", "string(13)")
            .with("TO_YMINTERVAL('1-2')", "+0001-02")
            .with("TO_YMINTERVAL('-9999-11')", "-9999-11"),
        TypeCase.of("INTERVAL DAY(3) TO SECOND(9)", "duration(9)")
            .with("TO_DSINTERVAL('4 04:15:00.000000001')", "100:15:00.000000001")
            .with("TO_DSINTERVAL('-0 00:00:00.05')", "-00:00:00.05"),
        TypeCase.of("INTERVAL DAY(2) TO SECOND(0)", "duration(0)")
            .with("TO_DSINTERVAL('-99 23:59:59')", "-2399:59:59"),
        large("CLOB", "string").with("'Zürich 🚲'", "Zürich 🚲").with("EMPTY_CLOB()", ""),
        large("NCLOB", "string").with("UNISTR('\\57CE')", "城"),
        large("BLOB", "binary").with("HEXTORAW('00FF')", "\\x00ff").with("EMPTY_BLOB()", "\\x"),
        large("LONG", "string").with("'long ago'", "long ago"),
        large("LONG RAW", "binary").with("HEXTORAW('CAFE')", "\\xcafe"),
        large("JSON", "json").with("JSON('{\"城\":[1,null]}')", "{\"城\":[1,null]}"),
        large("XMLTYPE", "string").with("XMLPARSE(CONTENT '<a>é</a>')", "<a>é</a>"));
  }

  private static TypeCase large(String sqlType, String type) {
    return TypeCase.of(sqlType, type).unordered();
  }

  private static String date(String text) {
    return "TO_DATE('" + text + "', 'SYYYY-MM-DD HH24:MI:SS')";
  }
}
