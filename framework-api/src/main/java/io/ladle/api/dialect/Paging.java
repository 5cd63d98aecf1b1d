package io.ladle.api.dialect;

import java.util.List;
import java.util.OptionalLong;

/** A database's SQL for a window of a query's rows. */
@FunctionalInterface
public interface Paging {
  /**
   * A query for some of the rows of another, in their order, with just the same columns.
   *
   * @param query {@code SELECT ... FROM ... [WHERE ...] [ORDER BY ...]}, with no limit of its own
   * @param columns the distinct, quoted labels of its columns
   * @param offset how many rows to skip
   * @param limit how many to give at most, which may be 0; or nothing for all that remain
   */
  String page(String query, List<String> columns, long offset, OptionalLong limit);

  /** Paging by {@code LIMIT n OFFSET m}, where the largest long stands for no limit. */
  static Paging limitOffset() {
    return (query, columns, offset, limit) ->
        query + " LIMIT " + limit.orElse(Long.MAX_VALUE - offset) + " OFFSET " + offset;
  }
}
