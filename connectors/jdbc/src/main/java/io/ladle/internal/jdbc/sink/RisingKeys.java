package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Notices when an attempt's keys are whole numbers in rising order, as in most exports. If all the
 * tasks' are, no key is repeated, and the server need not sort the rows to find the last of each.
 */
final class RisingKeys implements BatchWriter<LoadReceipt> {
  private static final Set<Kind> WHOLE = Set.of(Kind.INT8, Kind.INT16, Kind.INT32, Kind.INT64);

  /** The first key and the last of an attempt whose keys rose. */
  record Span(List<Long> first, List<Long> last) {}

  private final BatchWriter<LoadReceipt> writer;
  private final int[] columns;
  private final long[] first;
  private final long[] last;
  private boolean started;
  private boolean rising = true;

  private RisingKeys(BatchWriter<LoadReceipt> writer, int[] columns) {
    this.writer = writer;
    this.columns = columns;
    first = new long[columns.length];
    last = new long[columns.length];
  }

  /** The writer, with a watch on its keys if they are of that kind. */
  static BatchWriter<LoadReceipt> watch(
      BatchWriter<LoadReceipt> writer, LoadPlan plan, Schema schema) {
    // A key that the input spells otherwise is not looked for: the sort is merely slower.
    int[] columns = plan.key().stream().mapToInt(schema.names()::indexOf).toArray();
    boolean whole =
        IntStream.of(columns)
            .allMatch(i -> i >= 0 && WHOLE.contains(schema.column(i).type().kind()));
    // Only then is the schema that of the table's own columns.
    boolean converted = !plan.creates() && plan.additions().isEmpty();
    return columns.length > 0 && whole && converted ? new RisingKeys(writer, columns) : writer;
  }

  /** Whether the receipts show that no two rows have one key. */
  static boolean areDistinct(List<LoadReceipt> receipts) {
    List<LoadReceipt> filled = receipts.stream().filter(receipt -> receipt.rows() > 0).toList();
    List<Span> spans =
        filled.stream()
            .flatMap(receipt -> receipt.rising().stream())
            .sorted(Comparator.comparing(Span::first, RisingKeys::compare))
            .toList();
    return spans.size() == filled.size()
        && IntStream.range(1, spans.size())
            .allMatch(i -> compare(spans.get(i - 1).last(), spans.get(i).first()) < 0);
  }

  private static int compare(List<Long> one, List<Long> other) {
    return Arrays.compare(one.toArray(Long[]::new), other.toArray(Long[]::new));
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; rising && row < batch.size(); row++) {
      int order = 0;
      for (int i = 0; i < columns.length; i++) {
        LongVector values = batch.longs(columns[i]);
        long value = values.get(row);
        order = order == 0 ? Long.compare(value, last[i]) : order;
        last[i] = value;
        rising &= !values.isNull(row);
      }
      if (started) {
        rising &= order > 0;
      } else {
        System.arraycopy(last, 0, first, 0, last.length);
        started = true;
      }
    }
    writer.write(batch);
  }

  @Override
  public LoadReceipt finish() throws IOException {
    LoadReceipt receipt = writer.finish();
    if (!started || !rising) {
      return receipt;
    }
    Span span =
        new Span(LongStream.of(first).boxed().toList(), LongStream.of(last).boxed().toList());
    return new LoadReceipt(receipt.mark(), receipt.rows(), receipt.skipped(), List.of(span));
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
