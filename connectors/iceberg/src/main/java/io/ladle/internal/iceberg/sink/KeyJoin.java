package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.RowBuckets;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Matches a run's keys with each other and with the stored ones. If the run's do not fit in memory,
 * both sides go to a temporary file, in parts by their hash, and are matched part by part.
 */
final class KeyJoin {
  /** Keys, each with a number that says where its row is. */
  @FunctionalInterface
  interface Side {
    void forEach(KeyVisitor visitor) throws IOException;
  }

  /** Takes a key, whose bytes are valid during the call. */
  @FunctionalInterface
  interface KeyVisitor {
    void visit(byte[] key, int start, int length, long place) throws IOException;
  }

  /** Takes what the join finds. */
  interface Matches {
    /** A key of the run has come again. */
    void superseded(long earlier);

    /** A stored row, with the last place of its key in the run or else {@link KeyIndex#NONE}. */
    void stored(long place, long inRun);
  }

  private static final int HEAP_SHARE = 16;
  private static final long MOST_HELD = 24 << 20;
  private static final Schema ENTRY =
      Schema.of(new Column("key", DataType.BINARY), new Column("place", DataType.INT64));

  private final KeyIndex index = new KeyIndex();
  private final Matches matches;

  private KeyJoin(Matches matches) {
    this.matches = matches;
  }

  /** The bytes of heap that one step may fill before it uses the disk. */
  static long heapShare() {
    return Math.min(MOST_HELD, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  }

  /**
   * Joins two sides.
   *
   * @param runBytes about how much heap the run's keys would take
   * @param budget how much they may
   */
  static void join(Side run, Side stored, long runBytes, long budget, Matches matches)
      throws IOException {
    KeyJoin join = new KeyJoin(matches);
    int parts = Math.toIntExact(runBytes / budget + 1);
    if (parts == 1) {
      join.match(run, stored);
      return;
    }
    try (RowBuckets buckets = new RowBuckets(ENTRY, new int[] {0, 1}, budget / 2)) {
      List<Side> ofRun = spread(run, parts, buckets);
      List<Side> ofTable = spread(stored, parts, buckets);
      for (int part = 0; part < parts; part++) {
        join.match(ofRun.get(part), ofTable.get(part));
      }
    }
  }

  private void match(Side run, Side stored) throws IOException {
    index.clear();
    run.forEach(
        (key, start, length, place) -> {
          long earlier = index.put(key, start, length, place);
          if (earlier != KeyIndex.NONE) {
            matches.superseded(earlier);
          }
        });
    stored.forEach(
        (key, start, length, place) -> matches.stored(place, index.get(key, start, length)));
  }

  private static List<Side> spread(Side side, int parts, RowBuckets buckets) throws IOException {
    List<RowBuckets.Bucket> all = Stream.generate(RowBuckets.Bucket::new).limit(parts).toList();
    Batch entry = new Batch(ENTRY, Long.MAX_VALUE);
    side.forEach(
        (key, start, length, place) -> {
          entry.clear();
          entry.bytes(0).set(0, key, start, length);
          entry.longs(1).set(0, place);
          long high = KeyIndex.hash(key, start, length) >>> Integer.SIZE;
          buckets.add(all.get((int) (high % parts)), entry, 0);
        });
    return all.stream()
        .<Side>map(bucket -> visitor -> buckets.drain(bucket, batch -> replay(batch, visitor)))
        .toList();
  }

  private static void replay(Batch entries, KeyVisitor visitor) throws IOException {
    BytesVector keys = entries.bytes(0);
    for (int row = 0; row < entries.size(); row++) {
      visitor.visit(keys.buffer(), keys.start(row), keys.length(row), entries.longs(1).get(row));
    }
  }
}
