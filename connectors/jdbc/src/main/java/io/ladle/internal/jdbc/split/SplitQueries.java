package io.ladle.internal.jdbc.split;

import io.ladle.api.connector.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One split: the queries that a task runs in turn, in one transaction.
 *
 * @param sql more than one only where the split spans partitions, or the job is incremental
 * @param sieves for some of them, by their SQL, which rows count
 * @param counted its rows, if the planner has counted them, or else -1
 * @param gone for a mirror, the texts of the primary keys for which the task gives deletes
 */
public record SplitQueries(
    List<String> sql, Map<String, Sieve> sieves, long counted, List<List<String>> gone) {
  /**
   * Picks rows by their fingerprints.
   *
   * @param keeps whether only the listed rows pass, or else all but them
   * @param identity the columns that make a fingerprint
   * @param cursor the cursor's columns, if rows may be listed by their values alone, or else none
   * @param rows the fingerprints
   */
  public record Sieve(boolean keeps, List<String> identity, List<String> cursor, String rows) {}

  public SplitQueries {
    sql = List.copyOf(sql);
    sieves = Map.copyOf(sieves);
  }

  /** A split with no deletes. */
  public SplitQueries(List<String> sql, Map<String, Sieve> sieves, long counted) {
    this(sql, sieves, counted, List.of());
  }

  static Split<SplitQueries> split(List<String> sql, long estimatedRows) {
    return new Split<>(new SplitQueries(sql, Map.of(), -1), String.join(";\n", sql), estimatedRows);
  }

  static Split<SplitQueries> page(String sql, long rows) {
    return new Split<>(new SplitQueries(List.of(sql), Map.of(), rows), sql, rows);
  }

  /** A split with one more query, whose rows are sieved, before or after its others. */
  public static Split<SplitQueries> with(
      Split<SplitQueries> split, boolean first, String query, Sieve sieve) {
    List<String> sql = new ArrayList<>(split.data().sql());
    sql.add(first ? 0 : sql.size(), query);
    Map<String, Sieve> sieves = new HashMap<>(split.data().sieves());
    sieves.put(query, sieve);
    return new Split<>(
        new SplitQueries(sql, sieves, -1), String.join(";\n", sql), split.estimatedRows());
  }
}
