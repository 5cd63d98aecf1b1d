package io.ladle.api.table;

import java.util.List;

/**
 * A table or view that a source can read.
 *
 * @param name what to write in a job to read it
 * @param kind the source's word for it, such as "view"
 * @param primaryKey its key's columns, or none
 * @param estimatedRows a guess, or -1 for none
 * @param estimatedBytes a guess, or -1 for none
 */
public record ListedTable(
    String name, String kind, List<String> primaryKey, long estimatedRows, long estimatedBytes) {

  /** A table with no key and no estimates. */
  public static ListedTable of(String name, String kind) {
    return new ListedTable(name, kind, List.of(), -1, -1);
  }

  public ListedTable withPrimaryKey(List<String> columns) {
    return new ListedTable(name, kind, columns, estimatedRows, estimatedBytes);
  }

  public ListedTable withEstimates(long rows, long bytes) {
    return new ListedTable(name, kind, primaryKey, rows, bytes);
  }
}
