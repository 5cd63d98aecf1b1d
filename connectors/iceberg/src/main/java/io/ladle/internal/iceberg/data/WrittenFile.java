package io.ladle.internal.iceberg.data;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.iceberg.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * A new Parquet file, as plain data.
 *
 * @param offsets where its row groups start
 */
public record WrittenFile(
    String path,
    long bytes,
    long rows,
    List<Long> offsets,
    List<WrittenFile.ColumnMetrics> columns) {

  /**
   * What a manifest says of one column.
   *
   * @param values how many it has, NULLs included, or -1 to say nothing of its values
   * @param nans how many are NaN, or -1 if that is not known
   * @param lower its {@linkplain IcebergValues#encode encoded} lower bound, if it has one
   */
  public record ColumnMetrics(
      int id,
      long bytes,
      long values,
      long nulls,
      long nans,
      @Nullable String lower,
      @Nullable String upper) {}

  public Metrics metrics() {
    return new Metrics(
        rows,
        counts(ColumnMetrics::bytes),
        counts(ColumnMetrics::values),
        counts(ColumnMetrics::nulls),
        counts(ColumnMetrics::nans),
        bounds(ColumnMetrics::lower),
        bounds(ColumnMetrics::upper));
  }

  private Map<Integer, Long> counts(ToLongFunction<ColumnMetrics> count) {
    return columns.stream()
        .filter(column -> count.applyAsLong(column) >= 0)
        .collect(Collectors.toMap(ColumnMetrics::id, count::applyAsLong));
  }

  private Map<Integer, ByteBuffer> bounds(Function<ColumnMetrics, @Nullable String> bound) {
    return columns.stream()
        .filter(column -> bound.apply(column) != null)
        .collect(
            Collectors.toMap(
                ColumnMetrics::id,
                column -> ByteBuffer.wrap(Base64.getDecoder().decode(bound.apply(column)))));
  }
}
