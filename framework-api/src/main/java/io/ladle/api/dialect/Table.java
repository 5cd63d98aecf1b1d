package io.ladle.api.dialect;

import java.util.List;

/**
 * What the catalogue says of a table or view. The estimates may be far off; no result depends on
 * them.
 *
 * @param name its name, with its schema if the database has schemas
 * @param kind what it is in a word or two, such as {@code table} or {@code materialized view}
 * @param isView whether its rows are computed on each reading
 * @param primaryKey the columns that identify a row among all that reading it gives, or none
 * @param estimatedRows a guess, or -1 for none
 * @param estimatedBytes a guess, or -1 for none
 */
public record Table(
    TableName name,
    String kind,
    boolean isView,
    List<String> primaryKey,
    long estimatedRows,
    long estimatedBytes) {
  public Table {
    primaryKey = List.copyOf(primaryKey);
  }

  /** A table or view with no key and no estimates. */
  public static Table of(TableName name, String kind, boolean isView) {
    return new Table(name, kind, isView, List.of(), -1, -1);
  }

  public Table withPrimaryKey(List<String> columns) {
    return new Table(name, kind, isView, columns, estimatedRows, estimatedBytes);
  }

  public Table withEstimates(long rows, long bytes) {
    return new Table(name, kind, isView, primaryKey, rows, bytes);
  }
}
