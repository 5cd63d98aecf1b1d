package io.ladle.internal.format.orc;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.FileRange;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RowSource;
import io.ladle.internal.format.binary.StoredSchema;
import io.ladle.internal.format.orc.OrcFormat.Timestamps;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Decodes the stripes that start in a range, one at a time. */
final class OrcRows implements RowSource {
  /** The scale of timestamps in Ladle's files, until the stored schema tells the true one. */
  private static final int OWN_DIGITS = 6;

  private final MarkedStream in;
  private final Reader file;
  private final Schema schema;
  private final OrcTimes times;
  private final Queue<StripeInformation> stripes = new ArrayDeque<>();
  private final List<VectorReader> columns = new ArrayList<>();
  private final VectorizedRowBatch vectors;
  private @Nullable RecordReader stripe;
  private int taken;
  private long position;

  /** A source that gives other writers' timestamps a scale of so many digits. */
  OrcRows(MarkedStream in, FileRange range, int digits) throws IOException {
    this.in = in;
    file = OrcInput.open(in);
    String stored = OrcInput.storedSchema(file);
    Timestamps choice = OrcTypes.shownBy(file.getSchema()).orElse(Timestamps.PORTABLE);
    schema =
        StoredSchema.refine(
            found(stored, stored == null ? digits : OWN_DIGITS),
            stored,
            type -> OrcTypes.read(OrcTypes.written(type, choice), OWN_DIGITS));
    times = new OrcTimes(OrcInput.isProleptic(file), stored != null);
    for (StripeInformation next : file.getStripes()) {
      if (next.getOffset() < range.start()) {
        position += next.getNumberOfRows();
      } else if (next.getOffset() < range.end()) {
        stripes.add(next);
      }
    }
    vectors = file.getSchema().createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, 1);
  }

  /** The file's columns. ORC lets any hold NULL, but Ladle's schema and the statistics may not. */
  private List<Column> found(@Nullable String stored, int digits) {
    TypeDescription root = file.getSchema();
    if (root.getCategory() != TypeDescription.Category.STRUCT) {
      return List.of(new Column("value", OrcTypes.read(root, digits)));
    }
    Map<String, Column> written = new HashMap<>();
    if (stored != null) {
      StoredSchema.read(stored)
          .columns()
          .forEach(column -> written.put(OrcFormat.fieldName(column.name()), column));
    }
    OrcProto.Footer footer = file.getFileTail().getFooter();
    List<Column> found = new ArrayList<>();
    for (TypeDescription field : root.getChildren()) {
      String name = root.getFieldNames().get(found.size());
      DataType type = OrcTypes.read(field, digits);
      Column known = written.getOrDefault(name, new Column(name, type));
      boolean nullable = known.nullable() || footer.getStatistics(field.getId()).getHasNull();
      found.add(new Column(known.name(), type, nullable, null));
    }
    return found;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public void fill(Batch batch, BadValues bad) throws IOException {
    while (columns.size() < schema.size()) {
      columns.add(reader(columns.size(), batch.maxValueSize()));
    }
    while (!batch.isFull() && (taken < vectors.size || readMore(batch.capacity()))) {
      int first = batch.size();
      int count = Math.min(vectors.size - taken, batch.capacity() - first);
      for (int column = 0; column < schema.size(); column++) {
        take(column, count, batch, bad);
      }
      for (int row = first; row < first + count; row++) {
        batch.setPosition(row, ++position);
      }
      taken += count;
      batch.setSize(first + count);
    }
  }

  private VectorReader reader(int column, long maxValueSize) {
    DataType type = schema.column(column).type();
    ColumnVector vector = vectors.cols[column];
    return type.isNested() || vector.type == ColumnVector.Type.STRUCT
        ? new OrcNestedReader(type, vector, times, maxValueSize)
        : VectorReader.ofScalars(type, vector, times);
  }

  private void take(int column, int count, Batch batch, BadValues bad) {
    ColumnVector from = vectors.cols[column];
    VectorReader reader = columns.get(column);
    var into = batch.vector(column);
    for (int i = 0; i < count; i++) {
      int row = batch.size() + i;
      try {
        if (OrcVectors.isNull(from, taken + i)) {
          into.setNull(row);
        } else {
          reader.read(OrcVectors.place(from, taken + i), into, row);
        }
      } catch (ValueException e) {
        bad.add(row, column, e);
      }
    }
  }

  private boolean readMore(int most) throws IOException {
    taken = 0;
    vectors.size = 0;
    while (stripe == null || !stripe.nextBatch(vectors)) {
      endStripe();
      StripeInformation next = stripes.poll();
      if (next == null) {
        return false;
      }
      RecordReaderImpl opened =
          (RecordReaderImpl) file.rows(file.options().range(next.getOffset(), 1));
      stripe = opened;
      // The library takes this array's length for the number of rows to read.
      vectors.selected =
          new int[BatchRows.hasHugeRows(file, opened) ? 1 : BatchRows.usual(file, most)];
      vectors.ensureSize(vectors.selected.length);
    }
    return true;
  }

  private void endStripe() throws IOException {
    if (stripe != null) {
      stripe.close();
      stripe = null;
    }
  }

  @Override
  public void close() throws IOException {
    try (in) {
      endStripe();
    }
  }
}
