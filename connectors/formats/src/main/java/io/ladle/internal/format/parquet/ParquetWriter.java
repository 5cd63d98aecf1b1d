package io.ladle.internal.format.parquet;

import com.google.common.io.CountingOutputStream;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.SparkCalendar;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes one file: row groups that each fit a budget of heap, and then the footer. */
final class ParquetWriter implements FormatWriter {
  static final String MAGIC = "PAR1";

  /** In the form that parquet-java parses, or it would not trust the statistics. */
  private static final String CREATED_BY = "ladle version 1.0.0 (build parquet-writer-1)";

  /** Tells Spark and Hive that dates before 1582 are proleptic. */
  private static final List<Map.Entry<String, String>> CALENDAR =
      List.of(SparkCalendar.PROLEPTIC, Map.entry("writer.date.proleptic", "true"));

  /** Keeps row groups small enough to read in parallel, however well they compress. */
  private static final int MAX_GROUP_ROWS = 1 << 21;

  /** A column whose dictionary did not pay tries again after this many row groups. */
  private static final int DICTIONARY_RETRY = 4;

  /** About what the footer says of one chunk, besides its column's name. */
  private static final long CHUNK_FOOTER = 128;

  private final Schema schema;
  private final OutputStream out;
  private final PagePacker packer;
  private final long budget;
  private final WrittenSchema written;
  private final List<Feed> feeds = new ArrayList<>();
  private final Batch texts = new Batch(Schema.of(new Column("text", DataType.STRING)));
  private final byte[] text = new byte[64];
  private final List<ChunkWriter> chunks = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private int[] present = new int[0];
  private long position;
  private long rows;
  private int groupRows;

  /** Moves the first rows of one column's vector into its chunks. */
  @FunctionalInterface
  private interface Feed {
    void write(ColumnVector vector, int count) throws IOException;
  }

  ParquetWriter(
      Schema schema,
      Carriers carriers,
      List<Integer> ids,
      Compression compression,
      long budget,
      OutputStream out)
      throws IOException {
    this.schema = schema;
    this.out = new BufferedOutputStream(out, 1 << 16);
    this.budget = budget;
    packer = new PagePacker(compression);
    written = new WrittenSchema(schema, carriers, ids);
    for (Column column : schema.columns()) {
      feeds.add(feed(column, carriers.of(column.type()), chunks.size()));
      for (int left = column.type().leaves().size(); left > 0; left--) {
        chunks.add(startChunk(chunks.size(), true));
      }
    }
    this.out.write(MAGIC.getBytes(StandardCharsets.US_ASCII));
    position = MAGIC.length();
  }

  private Feed feed(Column column, DataType carried, int leaf) {
    if (carried.isNested()) {
      Shredder shredder = new Shredder(carried, column.nullable(), chunks, leaf);
      return (vector, count) -> shredder.write((BytesVector) vector, count);
    }
    if (carried.equals(column.type())) {
      return (vector, count) -> chunks.get(leaf).write(vector, count, present);
    }
    TextForm form = TextForm.of(column.type());
    return (vector, count) -> chunks.get(leaf).write(print(form, vector, count), count, present);
  }

  private BytesVector print(TextForm form, ColumnVector vector, int count) {
    texts.clear();
    BytesVector printed = texts.bytes(0);
    for (int row = 0; row < count; row++) {
      if (vector.isNull(row)) {
        printed.setNull(row);
      } else {
        printed.set(row, text, 0, form.print(vector, row, text, 0));
      }
    }
    return printed;
  }

  private ChunkWriter startChunk(int leaf, boolean tryDictionary) {
    return new ChunkWriter(written.leaves().get(leaf), packer, tryDictionary);
  }

  @Override
  public void write(Batch batch) throws IOException {
    if (present.length < batch.size()) {
      present = new int[batch.capacity()];
    }
    for (int i = 0; i < feeds.size(); i++) {
      try {
        feeds.get(i).write(batch.vector(i), batch.size());
      } catch (ValueException e) {
        throw e.inColumn(schema.column(i).name());
      }
    }
    long memory = 0;
    for (ChunkWriter chunk : chunks) {
      memory += chunk.memory();
    }
    groupRows += batch.size();
    if (memory >= budget || groupRows >= MAX_GROUP_ROWS) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    if (groupRows == 0) {
      return;
    }
    long start = position;
    long rawSize = 0;
    boolean retry = (groups.size() + 1) % DICTIONARY_RETRY == 0;
    List<ColumnChunk> finished = new ArrayList<>();
    for (int i = 0; i < chunks.size(); i++) {
      ColumnChunk chunk = chunks.get(i).finish(out, position);
      finished.add(chunk);
      position += chunk.getMeta_data().getTotal_compressed_size();
      rawSize += chunk.getMeta_data().getTotal_uncompressed_size();
      chunks.set(i, startChunk(i, retry || chunks.get(i).hasDictionary()));
    }
    RowGroup group = new RowGroup(finished, rawSize, groupRows);
    group.setFile_offset(start).setTotal_compressed_size(position - start);
    groups.add(new FrozenRowGroup(group));
    rows += groupRows;
    groupRows = 0;
  }

  @Override
  public long spill() throws IOException {
    out.flush();
    long names = written.leaves().stream().mapToLong(leaf -> leaf.path().toString().length()).sum();
    long footer =
        StoredSchema.write(schema).length()
            + (groups.size() + 2) * (names + CHUNK_FOOTER * chunks.size());
    return footer + chunks.stream().mapToLong(ChunkWriter::size).sum();
  }

  @Override
  public void finish() throws IOException {
    endGroup();
    FileMetaData meta =
        new FileMetaData(1, written.elements(), rows, groups).setCreated_by(CREATED_BY);
    meta.addToKey_value_metadata(
        new KeyValue(StoredSchema.KEY).setValue(StoredSchema.write(schema)));
    CALENDAR.forEach(
        key -> meta.addToKey_value_metadata(new KeyValue(key.getKey()).setValue(key.getValue())));
    meta.setColumn_orders(
        Collections.nCopies(chunks.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    CountingOutputStream footer = new CountingOutputStream(out);
    Util.writeFileMetaData(meta, footer);
    byte[] length = new byte[Integer.BYTES];
    Bytes.setInt(length, 0, Math.toIntExact(footer.getCount()));
    out.write(length);
    out.write(MAGIC.getBytes(StandardCharsets.US_ASCII));
    out.flush();
  }

  @Override
  public void close() {
    chunks.clear();
    groups.clear();
  }
}
