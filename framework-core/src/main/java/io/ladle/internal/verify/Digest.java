package io.ladle.internal.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sums of some rows' hashes. Sums, unlike exclusive-ors, show a row that is doubled.
 *
 * @param columns for each column, the sum over its values, each with its row's key
 * @param buckets the rows of each bucket, by its leading bits
 * @param listed the rows themselves, if they were asked for
 */
public record Digest(List<Long> columns, Map<Long, Sum> buckets, List<Listed> listed) {
  /** Some rows: their number and the sum of their hashes. */
  record Sum(long rows, long hash) {
    static final Sum NONE = new Sum(0, 0);

    Sum plus(Sum other) {
      return new Sum(rows + other.rows, hash + other.hash);
    }
  }

  /**
   * One row.
   *
   * @param key the hash of its key, or with no key its own
   * @param hashes its values' hashes; none if the sink's types cannot hold it
   * @param values the start of each value's text, or else of the reason and the row
   */
  record Listed(long key, List<Long> hashes, List<String> values) {}

  /** The digest of all the tasks' rows. */
  public static Digest of(List<Digest> parts) {
    long[] columns = new long[parts.get(0).columns.size()];
    Map<Long, Sum> buckets = new TreeMap<>();
    List<Listed> listed = new ArrayList<>();
    for (Digest part : parts) {
      Arrays.setAll(columns, i -> columns[i] + part.columns.get(i));
      part.buckets.forEach((bucket, sum) -> buckets.merge(bucket, sum, Sum::plus));
      listed.addAll(part.listed);
    }
    return new Digest(Arrays.stream(columns).boxed().toList(), buckets, listed);
  }

  long rows() {
    return buckets.values().stream().mapToLong(Sum::rows).sum();
  }

  Sum bucket(long bucket) {
    return buckets.getOrDefault(bucket, Sum.NONE);
  }
}
