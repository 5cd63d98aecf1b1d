package io.ladle.internal.hive;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.plugin.ConnectorContext;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Hands the {@code file} sink a table's columns in their order, and no value that Hive would
 * misread.
 */
final class HiveWriter implements BatchWriter<HiveSink.Receipt> {

  private static final String OUT_OF_RANGE =
      HiveDates.RANGE
          + "; to keep others, make the column a string with the sink's \"types\" (in a Sqoop line, --map-column-hive)";
  private static final String LINE_BREAK =
      "Hive would end the row at this value's line break; set \"replaceBreaks\" (in a Sqoop line, --hive-drop-import-delims), or use a table of parquet (--as-parquetfile)";

  private final BatchWriter<?> files;
  private final ConnectorContext services;
  private final TaskContext context;
  private final Schema schema;
  private final int[] sources;
  private final boolean inOrder;
  private final HiveDates dates;
  private final int[] texts;
  private final Batch arranged;
  private final BitSet bad = new BitSet();

  HiveWriter(TableFolders<?, ?> folders, HivePlan plan, Schema schema, TaskContext context)
      throws IOException {
    this.context = context;
    this.schema = schema;
    services = folders.services();
    sources = plan.files().sources().stream().mapToInt(Integer::intValue).toArray();
    inOrder = IntStream.range(0, sources.length).allMatch(i -> sources[i] == i);
    Map<String, String> types = new HashMap<>();
    plan.table().columns().forEach(field -> types.put(field.name(), field.type()));
    boolean breaks = TextLayout.mayHoldBreaks(plan.options());
    texts =
        columns(
            column ->
                breaks && types.containsKey(lower(column)) && TextLayout.isFreeText(column.type()));
    Map<String, String> all = new HashMap<>(types);
    plan.table().partitionKeys().forEach(field -> all.put(field.name(), field.type()));
    dates =
        new HiveDates(
            schema, plan.table().storage(), column -> all.getOrDefault(lower(column), ""));
    Schema stored = plan.files().schema();
    arranged = new Batch(stored, Long.MAX_VALUE);
    files = folders.write(plan, stored, context);
  }

  private static String lower(Column column) {
    return column.name().toLowerCase(Locale.ROOT);
  }

  private int[] columns(Predicate<Column> such) {
    return IntStream.range(0, schema.size()).filter(i -> such.test(schema.column(i))).toArray();
  }

  @Override
  public void write(Batch batch) throws IOException {
    bad.clear();
    dates.findOutOfRange(batch, (row, column) -> reject(batch, row, column, OUT_OF_RANGE));
    for (int column : texts) {
      checkTexts(batch, column);
    }
    if (inOrder && bad.isEmpty()) {
      files.write(batch);
      return;
    }
    arranged.clear();
    for (int row = bad.nextClearBit(0); row < batch.size(); row = bad.nextClearBit(row + 1)) {
      copy(batch, row);
      if (arranged.isFull()) {
        files.write(arranged);
        arranged.clear();
      }
    }
    if (arranged.size() > 0) {
      files.write(arranged);
    }
  }

  private void copy(Batch batch, int row) {
    int to = arranged.size();
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] < 0) {
        arranged.vector(i).setNull(to);
      } else {
        arranged.vector(i).copy(to, batch.vector(sources[i]), row);
      }
    }
    arranged.setPosition(to, batch.position(row));
    if (batch.isDelete(row)) {
      arranged.markDelete(to);
    }
    arranged.endRow();
  }

  private void checkTexts(Batch batch, int column) throws IOException {
    BytesVector values = batch.bytes(column);
    for (int row = 0; row < batch.size(); row++) {
      int end = values.isNull(row) ? 0 : values.start(row) + values.length(row);
      for (int at = values.start(row); at < end; at++) {
        if (values.buffer()[at] == '\n' || values.buffer()[at] == '\r') {
          reject(batch, row, column, LINE_BREAK);
        }
      }
    }
  }

  private void reject(Batch batch, int row, int column, String reason) throws IOException {
    if (!bad.get(row)) {
      bad.set(row);
      context.reject(BadRow.of(batch, row, schema.column(column).name(), reason));
    }
  }

  @Override
  public HiveSink.Receipt finish() throws IOException {
    return new HiveSink.Receipt(services.toJson(files.finish()));
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
