package io.ladle.internal.bench.data;

import java.util.List;
import java.util.function.Function;

/**
 * A kind of table. Its rows come from the SQL file of its name, and its key is {@code id}.
 *
 * @param needsQuotes whether its text holds commas or quotes
 */
public record Shape(String name, boolean needsQuotes, List<GeneratedColumn> columns) {

  public static final Shape LINEITEM =
      new Shape(
          "lineitem",
          false,
          List.of(
              required("id", "bigint"),
              required("l_orderkey", "bigint"),
              required("l_partkey", "bigint"),
              required("l_suppkey", "bigint"),
              required("l_linenumber", "int"),
              required("l_quantity", "decimal(15,2)"),
              required("l_extendedprice", "decimal(15,2)"),
              required("l_discount", "decimal(15,2)"),
              required("l_tax", "decimal(15,2)"),
              required("l_returnflag", "char(1)"),
              required("l_linestatus", "char(1)"),
              required("l_shipdate", "date"),
              required("l_commitdate", "date"),
              required("l_receiptdate", "date"),
              required("l_shipinstruct", "varchar(25)"),
              required("l_shipmode", "varchar(10)"),
              required("l_comment", "varchar(44)")));

  public static final Shape NOTES =
      new Shape(
          "notes",
          true,
          List.of(
              required("id", "bigint"),
              optional("account", "int"),
              required("written", "timestamp"),
              optional("due", "date"),
              optional("amount", "decimal(12,2)"),
              optional("author", "varchar(40)"),
              required("subject", "varchar(100)"),
              optional("body", "text")));

  /** Something for each column, with commas between. */
  public String list(Function<GeneratedColumn, String> part) {
    return String.join(",", columns.stream().map(part).toList());
  }

  /** The part of CREATE TABLE that follows the name. */
  String definition(Function<GeneratedColumn, String> type) {
    return "(%s, PRIMARY KEY (id))"
        .formatted(list(c -> c.name() + " " + type.apply(c) + (c.nullable() ? "" : " NOT NULL")));
  }

  private static GeneratedColumn required(String name, String type) {
    return new GeneratedColumn(name, type, false);
  }

  private static GeneratedColumn optional(String name, String type) {
    return new GeneratedColumn(name, type, true);
  }
}
