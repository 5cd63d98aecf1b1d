package io.ladle.internal.iceberg.sink;

import io.ladle.api.LadleException;
import io.ladle.internal.iceberg.data.IcebergValues;
import io.ladle.internal.iceberg.data.KeyBytes;
import io.ladle.internal.iceberg.data.RowFile;
import io.ladle.internal.iceberg.data.TableFiles;
import io.ladle.internal.iceberg.data.WrittenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the rows that a run's keys replace: stored ones, and its own that a later one follows.
 */
final class KeyMatcher implements KeyJoin.Matches {
  /** A place is a file's number and a row's in it, or this for a delete. */
  private static final long DELETE = -1;

  private static final int ROW_BITS = 40;

  private final ReplacedRows replaced;
  private final List<NestedField> key;
  private final List<WriteReceipt> receipts;
  private final TableFiles files;
  private final RowDeletes deletes;
  private final String table;
  private final KeyBytes bytes;
  private final List<RowDeletes.Target> numbered = new ArrayList<>();

  KeyMatcher(
      WritePlan plan,
      List<WriteReceipt> receipts,
      TableFiles files,
      RowDeletes deletes,
      String table) {
    replaced = plan.replaced();
    key = plan.fields(plan.key()).stream().map(NestedField::asOptional).toList();
    this.receipts = receipts;
    this.files = files;
    this.deletes = deletes;
    this.table = table;
    bytes = new KeyBytes(IntStream.range(0, key.size()).toArray());
  }

  void match() throws IOException {
    List<WrittenFile> logs =
        receipts.stream().map(WriteReceipt::keys).filter(Objects::nonNull).toList();
    List<Metrics> ranges = logs.stream().map(WrittenFile::metrics).toList();
    List<RowDeletes.Target> stored =
        !replaced.isByKey()
            ? List.of()
            : deletes.stored(
                key,
                file ->
                    replaced == ReplacedRows.KEYS_OF_EVERY_ROW
                        || ranges.stream().anyMatch(range -> mayShareKeys(range, file)));
    long heap =
        receipts.stream().mapToLong(WriteReceipt::keyBytes).sum()
            + logs.stream().mapToLong(WrittenFile::rows).sum() * KeyIndex.ENTRY_BYTES;
    KeyJoin.join(
        this::visitRun, visitor -> visitStored(stored, visitor), heap, KeyJoin.heapShare(), this);
  }

  private boolean mayShareKeys(Metrics run, DataFile file) {
    return key.stream()
        .noneMatch(
            field ->
                isBelow(run.upperBounds(), file.lowerBounds(), field)
                    || isBelow(file.upperBounds(), run.lowerBounds(), field));
  }

  private static boolean isBelow(
      @Nullable Map<Integer, ByteBuffer> uppers,
      @Nullable Map<Integer, ByteBuffer> lowers,
      NestedField field) {
    Object upper = IcebergValues.bound(uppers, field);
    Object lower = IcebergValues.bound(lowers, field);
    return upper != null
        && lower != null
        && Comparators.forType(field.type().asPrimitiveType()).compare(upper, lower) < 0;
  }

  private void visitRun(KeyJoin.KeyVisitor visitor) throws IOException {
    for (WriteReceipt receipt : receipts) {
      WrittenFile log = receipt.keys();
      if (log == null) {
        continue;
      }
      List<Integer> firstFiles = new ArrayList<>();
      for (WriteReceipt.Partition partition : receipt.partitions()) {
        firstFiles.add(numbered.size());
        partition.files().forEach(file -> numbered.add(deletes.added(file.path())));
      }
      files.scan(
          RowFile.of(log.path(), log.bytes()),
          KeyLog.fields(key),
          (batch, row) -> {
            int partition = (int) batch.longs(key.size()).get(row);
            long number = batch.longs(key.size() + 1).get(row);
            ByteBuffer own = bytes.of(batch, row);
            long place =
                partition == KeyLog.DELETE ? DELETE : placeFrom(firstFiles.get(partition), number);
            visitor.visit(own.array(), own.arrayOffset(), own.limit(), place);
          });
    }
  }

  /** The place of a row that is counted through a file and those after it. */
  private long placeFrom(int first, long number) {
    int file = first;
    long row = number;
    while (row >= numbered.get(file).rows()) {
      row -= numbered.get(file++).rows();
    }
    return (long) file << ROW_BITS | row;
  }

  private void visitStored(List<RowDeletes.Target> stored, KeyJoin.KeyVisitor visitor)
      throws IOException {
    for (RowDeletes.Target target : stored) {
      long first = (long) numbered.size() << ROW_BITS;
      numbered.add(target);
      files.scan(
          deletes.rowsOf(target),
          key,
          (batch, row) -> {
            ByteBuffer own = bytes.of(batch, row);
            visitor.visit(
                own.array(), own.arrayOffset(), own.limit(), first + batch.position(row) - 1);
          });
    }
  }

  @Override
  public void superseded(long earlier) {
    if (earlier != DELETE) {
      delete(earlier);
    }
  }

  @Override
  public void stored(long place, long inRun) {
    if (inRun == KeyIndex.NONE
        ? replaced == ReplacedRows.KEYS_OF_EVERY_ROW
        : inRun == DELETE && replaced != ReplacedRows.KEYS) {
      throw new LadleException(
          table
              + " has a row that the filtered source lacks, and which may lie outside its filter."
              + " Set the sink's \"replace\" to \"all\" to delete such rows, or use \"upsert\" to keep them");
    }
    if (inRun != KeyIndex.NONE) {
      delete(place);
    }
  }

  private void delete(long place) {
    numbered.get((int) (place >>> ROW_BITS)).delete(place & ((1L << ROW_BITS) - 1));
  }
}
