package io.ladle.dialect.postgres.internal;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every built-in type with its hardest values, as the columns of one table. */
final class TypeTable {
  /**
   * One column.
   *
   * @param sql its type in PostgreSQL
   * @param ladle the type that it is read as
   * @param parquet its physical and logical type in Parquet
   * @param values their texts; the column's further rows are NULL
   */
  record Case(String sql, String ladle, String parquet, List<String> values) {
    String name() {
      return '"' + sql.replace("\"", "\"\"") + '"';
    }
  }

  private static final String TEXT = "BYTE_ARRAY StringType()";

  /** Those that have a counterpart among Ladle's types, and so load by binary COPY. */
  static final List<Case> TYPED =
      List.of(
          typed("boolean", "boolean", "BOOLEAN", "t", "f"),
          typed("smallint", "int16", "INT32 IntType", "-32768", "32767"),
          typed("integer", "int32", "INT32", "-2147483648", "2147483647"),
          typed("bigint", "int64", "INT64", "-9223372036854775808", "9223372036854775807"),
          typed("real", "float32", "FLOAT", "0.1", "1e-45", "3.4028235e38", "NaN", "-Infinity"),
          typed(
              "double precision",
              "float64",
              "DOUBLE",
              "0.30000000000000004",
              "5e-324",
              "NaN",
              "Infinity",
              "-Infinity",
              "-0"),
          typed(
              "numeric(9,3)",
              "decimal(9,3)",
              "INT32 DecimalType(scale=3, precision=9)",
              "48.125",
              "-0.001",
              "0",
              "999999.999",
              "10000"),
          typed(
              "numeric(18,1)",
              "decimal(18,1)",
              "INT64 DecimalType(scale=1, precision=18)",
              "-99999999999999999.9",
              "0.1"),
          typed(
              "numeric(38,10)",
              "decimal(38,10)",
              "FIXED_LEN_BYTE_ARRAY DecimalType(scale=10, precision=38)",
              "9".repeat(28) + ".9999999999",
              "-1844674407.3709551616",
              "-0.0000000001",
              "0"),
          typed("numeric(50,4)", "numeric(50,4)", TEXT, "9".repeat(46) + ".5", "-0.0001", "NaN"),
          typed(
              "numeric",
              "numeric",
              TEXT,
              "7.25",
              "7.2500",
              "1e-30",
              "123456".repeat(10),
              "NaN",
              "-0.50",
              "0",
              "1e20"),
          typed(
              "money",
              "decimal(19,2)",
              "FIXED_LEN_BYTE_ARRAY DecimalType(scale=2, precision=19)",
              "92233720368547758.07",
              "-0.01"),
          typed(
              "text",
              "string",
              TEXT,
              "",
              "NULL",
              "\\N",
              "null",
              "a\tb\r\n\"c\",\\.\u0001",
              "Zürich 🚲",
              "\\."),
          typed("character varying(5)", "string(5)", TEXT, "数量数量🚲", " a "),
          typed("character(4)", "string(4)", TEXT, "a", ""),
          typed("name", "string", TEXT, "Odd Name"),
          typed("bytea", "binary", "BYTE_ARRAY", "\\x", "\\x005c0aff"),
          typed("bit(10)", "bits(10)", TEXT, "0000100101"),
          typed("bit varying", "bits", TEXT, "", "1".repeat(64), "0", "101010101"),
          typed(
              "date",
              "date",
              "INT32 DateType()",
              "0001-01-01",
              "1200-06-15",
              "1582-10-10",
              "0001-02-29 BC",
              "4713-01-01 BC",
              "5874897-12-31",
              "infinity",
              "-infinity"),
          typed(
              "time without time zone", "time(6)", TEXT, "24:00:00", "00:00:00", "23:59:59.654321"),
          typed(
              "timestamp without time zone",
              "timestamp(6)",
              "INT64 TimestampType(isAdjustedToUTC=0",
              "1969-12-31 23:59:59.654321",
              "1600-01-01",
              "2300-01-01",
              "9999-12-31 23:59:59.999999",
              "2023-03-26 02:30",
              "0044-03-15 12:00:00.5 BC",
              "infinity",
              "-infinity"),
          typed(
              "timestamp(3) with time zone",
              "instant(3)",
              "INT64 TimestampType(isAdjustedToUTC=1",
              "2023-10-29 02:30+02",
              "2023-10-29 02:30+01",
              "1800-01-01 00:00:00.001+00",
              "0044-03-15 12:00+00 BC",
              "infinity",
              "-infinity"),
          typed("uuid", "uuid", TEXT, "ffeeddcc-bbaa-9988-7766-554433221100"),
          typed(
              "json", "json", "BYTE_ARRAY JsonType()", "{\"城\": \"Zürich 🚲\",  \"a\":1.50}", "[]"),
          typed(
              "jsonb", "json", "BYTE_ARRAY JsonType()", "{\"b\": [1.50, null], \"a\": \"\\\\\"}"));

  /** Those that load by text COPY. */
  static final List<Case> OTHERS =
      List.of(
          typed("oid", "int64", "INT64", "4294967295"),
          text("integer[]", "{NULL,4}", "{}", "{{{1},{2}},{{3},{NULL}}}", "[0:1]={7,8}"),
          text("character varying(9)[]", "{\"NULL\",NULL,\"\",\"a,\\\"b\\\\\"}"),
          text("numeric[]", "{1.50,NaN}"),
          text("double precision[]", "{0.30000000000000004}"),
          text("timestamp with time zone[]", "{\"2023-10-29 02:30+02\",infinity}"),
          text("bytea[]", "{\"\\\\x00ff\"}"),
          text("mood", "sad", "it's ok"),
          text("mood[]", "{sad,NULL}"),
          text("pair", "(1,\"a b\")", "(,)"),
          text("interval", "-1 year 2 mons -3 days +04:05:06.789", "100:15:00", "-1 days +02:00"),
          text("interval day to second(3)", "1 day 00:00:00.125"),
          text("time with time zone", "24:00:00+15:59", "01:02:03.5-03:30"),
          text("inet", "192.0.2.1", "192.0.2.1/24", "2001:db8::1"),
          text("cidr", "192.0.2.0/24"),
          text("macaddr", "08:00:2b:01:02:03"),
          text("macaddr8", "08:00:2b:01:02:03:04:05"),
          text("xml", "<a b=\"é\">x</a> tail"),
          text("jsonpath", "$.a[*] ? (@ > 1)"),
          text("tsvector", "'a b':1A 'c':2"),
          text("tsquery", "'a' & !'b':*"),
          text("point", "(0.1,0.30000000000000004)"),
          text("line", "{1,2,3}"),
          text("lseg", "[(0,0),(1,1)]"),
          text("box", "(1,1),(0,0)"),
          text("path", "[(0,0),(1,1)]"),
          text("polygon", "((0,0),(1,1),(1,0))"),
          text("circle", "<(0,0),1>"),
          text("int4range", "[1,5)", "empty"),
          text("int8range", "[1,4294967296)"),
          text("tsrange", "[2020-01-02,infinity]"),
          text("numrange", "(1.50,)"),
          text("tstzrange", "[\"2023-10-29 02:30+02\",infinity)"),
          text("daterange", "[2020-01-02,2020-03-04)"),
          text("\"char\"", "x"),
          text("pg_lsn", "16/B374D848"),
          text("pg_snapshot", "10:20:10,14"),
          text("tid", "(1,2)"),
          text("xid", "4294967295"),
          text("xid8", "18446744073709551"),
          text("cid", "7"),
          text("regclass", "pg_class"),
          text("regcollation", "\"C\""),
          text("regconfig", "simple"),
          text("regdictionary", "simple"),
          text("regnamespace", "public"),
          text("regoper", "||/"),
          text("regoperator", "+(integer,integer)"),
          text("regproc", "now"),
          text("regprocedure", "abs(integer)"),
          text("regrole", "pg_monitor"),
          text("regtype", "integer"),
          text("aclitem", "=r/pg_monitor"),
          text("refcursor", "a cursor"),
          text("txid_snapshot", "10:20:10,14"),
          text("oidvector", "1 2"),
          text("int2vector", "1 2"));

  private static final List<Case> MULTIRANGES =
      List.of(
          text("int4multirange", "{[1,2),[5,9)}", "{}"),
          text("int8multirange", "{(,4294967296)}"),
          text("nummultirange", "{[1.50,2]}"),
          text("datemultirange", "{[2020-01-02,2020-03-04)}"),
          text("tsmultirange", "{[2020-01-02,)}"),
          text("tstzmultirange", "{[\"2023-10-29 02:30+02\",)}"));

  static final List<Case> BEFORE_14 = Stream.concat(TYPED.stream(), OTHERS.stream()).toList();

  static final List<Case> ALL = Stream.concat(BEFORE_14.stream(), MULTIRANGES.stream()).toList();

  static final int ROWS = 1 + ALL.stream().mapToInt(it -> it.values().size()).max().orElseThrow();

  private TypeTable() {}

  private static Case typed(String sql, String ladle, String parquet, String... values) {
    return new Case(sql, ladle, parquet, List.of(values));
  }

  private static Case text(String sql, String... values) {
    return typed(sql, "string", TEXT, values);
  }

  /** Makes the table {@code everything}, and {@code typed} with only the {@link #TYPED} columns. */
  static void create(Jobs jobs, List<Case> everything) {
    jobs.execute(
        "CREATE TYPE mood AS ENUM ('sad', 'it''s ok')",
        "CREATE TYPE pair AS (n int, s text)",
        table("everything", everything),
        table("typed", TYPED));
  }

  private static String table(String name, List<Case> cases) {
    return "CREATE TABLE %s AS SELECT id, %s FROM generate_series(1, %s) id"
        .formatted(
            name, cases.stream().map(TypeTable::column).collect(Collectors.joining(", ")), ROWS);
  }

  private static String column(Case of) {
    String texts =
        of.values().stream().map(new PostgresSyntax()::literal).collect(Collectors.joining(", "));
    return "%s::%s AS %s".formatted(input(of, "(ARRAY[" + texts + "])[id]"), of.sql(), of.name());
  }

  /** A text, ready for a cast to the case's type. That of money would depend on the locale. */
  static String input(Case of, String text) {
    return of.sql().equals("money") ? text + "::numeric" : text;
  }
}
