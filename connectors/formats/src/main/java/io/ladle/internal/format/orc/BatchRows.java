package io.ladle.internal.format.orc;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.impl.RecordReaderImpl;

/**
 * How many rows to ask the library for at once. It allocates their values whatever their size, so
 * the file's statistics must tell that beforehand.
 */
final class BatchRows {
  private static final long BATCH_BYTES = 1L << 20;

  /** The most bytes of one column that may come at once, if all its large values lie together. */
  private static final long COLUMN_BYTES = 16L << 20;

  private BatchRows() {}

  /** For rows of the file's mean size. */
  static int usual(Reader file, int most) {
    long bytes = statistics(file).stream().mapToLong(BatchRows::bytes).sum();
    long row = 1 + bytes / Math.max(1, file.getNumberOfRows());
    return (int) Math.max(1, Math.min(most, BATCH_BYTES / row));
  }

  /** Whether a reader's first stripe has a run of rows so large that they must come one by one. */
  static boolean hasHugeRows(Reader file, RecordReaderImpl stripe) throws IOException {
    if (file.getRowIndexStride() == 0 || statistics(file).stream().noneMatch(BatchRows::isHuge)) {
      return false;
    }
    return Stream.of(stripe.readRowIndex(0, null, null).getRowGroupIndex())
        .filter(Objects::nonNull)
        .flatMap(index -> index.getEntryList().stream())
        .anyMatch(group -> isHuge(group.getStatistics()));
  }

  private static List<OrcProto.ColumnStatistics> statistics(Reader file) {
    return file.getFileTail().getFooter().getStatisticsList();
  }

  private static boolean isHuge(OrcProto.ColumnStatistics column) {
    return bytes(column) > COLUMN_BYTES;
  }

  private static long bytes(OrcProto.ColumnStatistics column) {
    return column.getNumberOfValues() * Long.BYTES
        + column.getStringStatistics().getSum()
        + column.getBinaryStatistics().getSum();
  }
}
