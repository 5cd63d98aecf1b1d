package io.ladle.internal.format.orc;

import com.google.common.io.CountingOutputStream;
import io.ladle.api.data.Batch;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.binary.NotNull;
import io.ladle.internal.format.binary.StoredSchema;
import io.ladle.internal.format.orc.OrcFormat.Timestamps;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Writes one file, a batch of ORC's for each of Ladle's. */
final class OrcWriter implements FormatWriter {
  /** About what the index and the footers say of one column in one stripe. */
  private static final long COLUMN_FOOTER = 128;

  /** A file's size is told to within one part in this many. */
  private static final int DOUBT_SHARE = 4;

  private final Schema schema;
  private final Timestamps timestamps;
  private final CountingOutputStream out;
  private final String storedSchema;
  private final VectorizedRowBatch vectors;
  private final StripeWriter stripes;
  private final Arena arena = new Arena();
  private final List<Consumer<Batch>> columns = new ArrayList<>();
  private @Nullable WriterImpl writer;

  OrcWriter(
      Schema schema, Timestamps timestamps, Compression compression, long budget, OutputStream out)
      throws IOException {
    this.schema = schema;
    this.timestamps = timestamps;
    this.out = new CountingOutputStream(new BufferedOutputStream(out, 1 << 16));
    TypeDescription root = OrcTypes.written(schema, timestamps);
    OrcFile.WriterOptions options = OrcOutput.options(root, codec(compression), budget);
    stripes = new StripeWriter(this.out, options);
    vectors = root.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, 1);
    for (int i = 0; i < schema.size(); i++) {
      columns.add(column(i));
    }
    storedSchema = StoredSchema.write(schema);
    writer = OrcOutput.start(options, stripes);
    writer.addUserMetadata(StoredSchema.KEY, StandardCharsets.UTF_8.encode(storedSchema));
  }

  private static CompressionKind codec(Compression compression) {
    return compression == Compression.DEFLATE
        ? CompressionKind.ZLIB
        : CompressionKind.valueOf(compression.name());
  }

  private Consumer<Batch> column(int index) {
    DataType type = schema.column(index).type();
    if (type.isNested()) {
      NestedFiller nested =
          new NestedFiller(type, vectors.cols[index], (leaf, into) -> leaf(leaf, into, true));
      return batch -> nested.fill(batch.bytes(index), batch.size());
    }
    VectorFiller flat = leaf(type, vectors.cols[index], false);
    return batch -> flat.fill(batch.vector(index), batch.size(), 0);
  }

  private VectorFiller leaf(DataType type, ColumnVector into, boolean copies) {
    boolean zoned = type.kind() == DataType.Kind.INSTANT && timestamps == Timestamps.SPARK;
    return new VectorFiller(type, into, arena, zoned ? (times, row) -> {} : stripes::note, copies);
  }

  @Override
  public void write(Batch batch) throws IOException {
    vectors.ensureSize(batch.size());
    for (int i = 0; i < schema.size(); i++) {
      try {
        columns.get(i).accept(batch);
        if (!vectors.cols[i].noNulls && !schema.column(i).nullable()) {
          throw NotNull.broken();
        }
      } catch (ValueException e) {
        throw e.inColumn(schema.column(i).name());
      }
    }
    vectors.size = batch.size();
    stripes.prepare(open());
    try {
      open().addRowBatch(vectors);
    } catch (IOException e) {
      // The library wraps whatever is thrown, but only a fault of the storage may be retried.
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
    arena.clear();
    for (ColumnVector vector : vectors.cols) {
      OrcVectors.clear(vector);
    }
  }

  @Override
  public long spill() throws IOException {
    int ids = open().getSchema().getMaximumId() + 1;
    long packed = IntStream.range(0, ids).mapToLong(id -> stripes.getFileBytes(id, null)).sum();
    // The library counts its buffers as full. Only the end of the stripe shows what they held.
    if (open().estimateMemory() - packed > (out.getCount() + packed) / DOUBT_SHARE) {
      OrcOutput.endStripe(open());
    }
    out.flush();
    long names = schema.names().stream().mapToLong(String::length).sum();
    long footers = (open().getStripes().size() + 2L) * ids * COLUMN_FOOTER;
    return storedSchema.length() + names + footers + open().estimateMemory();
  }

  @Override
  public void finish() throws IOException {
    open().close();
  }

  private WriterImpl open() {
    return Objects.requireNonNull(writer);
  }

  /** Drops the library's writer, since closing that would complete the file. */
  @Override
  public void close() {
    writer = null;
  }
}
