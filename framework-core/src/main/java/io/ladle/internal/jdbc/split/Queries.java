package io.ladle.internal.jdbc.split;

import io.ladle.api.connector.Split;
import java.util.List;

/**
 * One split: the queries that a task runs in turn, in one transaction.
 *
 * @param sql more than one only where the split spans partitions
 */
public record Queries(List<String> sql) {
  public Queries {
    sql = List.copyOf(sql);
  }

  static Split<Queries> split(List<String> sql, long estimatedRows) {
    return new Split<>(new Queries(sql), String.join(";\n", sql), estimatedRows);
  }
}
