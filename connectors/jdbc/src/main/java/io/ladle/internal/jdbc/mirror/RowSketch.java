package io.ladle.internal.jdbc.mirror;

import com.google.common.hash.Hashing;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Finds the rows in which two tables differ, from one pass over each in any order, in memory that
 * depends only on the most differences to find. It is an invertible Bloom lookup table: each row is
 * added to four cells, the other table's are taken away, and a cell that is left with one row gives
 * that row's key, and so frees others.
 *
 * <p>A cell is a run of sums: of the count, of a hash of the rest, of a hash of the columns outside
 * the key, and of each word of the key.
 *
 * <p>A row's four cells lie in one block that fits the processor's cache, and rows wait in a queue
 * for their block. Adding each at once would spend most of a comparison on waiting for memory.
 */
final class RowSketch {
  private static final int WAYS = 4;
  private static final int COUNT = 0;
  private static final int CHECK = 1;
  private static final int VALUES = 2;
  private static final int KEY = 3;
  private static final int ROWS_PER_BLOCK = 8192;
  private static final int QUEUE = 4096;
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  /**
   * Takes the key of a row that only one table has, as the first columns of a batch's first row.
   */
  @FunctionalInterface
  interface Difference {
    void found(Batch key, boolean inThis);
  }

  private final Schema key;
  private final int cellsPerWay;
  private final long mostWords = Runtime.getRuntime().maxMemory() / 8 / Long.BYTES;
  private long[] cells;
  private long[] row;
  private boolean spoilt;

  /** For each block, the rows that are not yet in its cells, and their number. */
  private long[] queues = new long[0];

  private final int[] queued;
  private final int[] places = new int[QUEUE];

  /** A sketch for up to some number of rows that only one side has. */
  RowSketch(Schema key, int capacity) {
    this.key = key;
    queued = new int[Math.max(1, capacity / ROWS_PER_BLOCK)];
    cellsPerWay = capacity / queued.length * 3 / 2 / WAYS + 256;
    row = new long[KEY];
    cells = new long[0];
    widen(KEY + key.size());
  }

  /** Adds rows whose first columns are the key's. */
  void add(Batch batch) {
    for (int i = 0; i < batch.size() && !spoilt; i++) {
      encode(batch, i);
      if (!spoilt) {
        enqueue();
      }
    }
  }

  private void encode(Batch batch, int at) {
    Arrays.fill(row, 0);
    int next = KEY;
    for (int column = 0; column < key.size() && !spoilt; column++) {
      ColumnVector vector = batch.vector(column);
      if (vector.isNull(at)) {
        spoilt = true;
      } else if (vector instanceof BytesVector text) {
        next = encode(text, at, next);
      } else if (widen(next + 1)) {
        row[next++] = ((LongVector) vector).get(at);
      }
    }
    long values = 0;
    for (int column = key.size(); column < batch.schema().size(); column++) {
      ColumnVector vector = batch.vector(column);
      values = mix(values + GOLDEN) + (vector.isNull(at) ? 0 : mix(hash(vector, at) + GOLDEN));
    }
    row[COUNT] = 1;
    row[VALUES] = values;
    row[CHECK] = check();
  }

  private int encode(BytesVector text, int at, int first) {
    int length = text.length(at);
    int end = first + 1 + (length + 7) / Long.BYTES;
    if (widen(end)) {
      row[first] = length;
      for (int i = 0; i < length; i++) {
        row[first + 1 + i / Long.BYTES] |=
            (text.buffer()[text.start(at) + i] & 0xFFL) << (i % Long.BYTES * 8);
      }
    }
    return end;
  }

  private static long hash(ColumnVector vector, int at) {
    if (vector instanceof BytesVector text) {
      return Hashing.farmHashFingerprint64()
          .hashBytes(text.buffer(), text.start(at), text.length(at))
          .asLong();
    }
    return vector instanceof LongVector numbers
        ? numbers.get(at)
        : Double.doubleToLongBits(((DoubleVector) vector).get(at));
  }

  /** Words of zero add nothing, so that it stays the same when cells grow wider. */
  private long check() {
    long check = GOLDEN;
    for (int i = VALUES; i < row.length; i++) {
      check += row[i] == 0 ? 0 : mix(mix(row[i]) + i * GOLDEN);
    }
    return mix(check);
  }

  /** The finaliser of SplitMix64. */
  private static long mix(long value) {
    long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }

  private static int pick(long hash, int choices) {
    return (int) (((hash >>> 32) * choices) >>> 32);
  }

  private int cellOf(long check, int way) {
    return (pick(check, queued.length) * WAYS + way) * cellsPerWay
        + pick(mix(check + way * GOLDEN), cellsPerWay);
  }

  private void enqueue() {
    int block = pick(row[CHECK], queued.length);
    System.arraycopy(row, 0, queues, (block * QUEUE + queued[block]) * row.length, row.length);
    if (++queued[block] == QUEUE) {
      flush(block);
    }
  }

  private void flush(int block) {
    int words = row.length;
    int first = block * QUEUE * words;
    int rows = queued[block];
    for (int way = 0; way < WAYS; way++) {
      for (int i = 0; i < rows; i++) {
        places[i] = cellOf(queues[first + i * words + CHECK], way) * words;
      }
      for (int word = 0; word < words; word++) {
        for (int i = 0; i < rows; i++) {
          cells[places[i] + word] += queues[first + i * words + word];
        }
      }
    }
    queued[block] = 0;
  }

  private void flushAll() {
    for (int block = 0; block < queued.length; block++) {
      flush(block);
    }
  }

  private void remove(long sign, Deque<Integer> touched) {
    for (int way = 0; way < WAYS; way++) {
      int cell = cellOf(row[CHECK], way);
      for (int i = 0, at = cell * row.length; i < row.length; i++) {
        cells[at + i] -= sign * row[i];
      }
      touched.push(cell);
    }
  }

  private int cellCount() {
    return queued.length * WAYS * cellsPerWay;
  }

  /** Gives each cell at least some number of words, unless they would not fit in memory. */
  private boolean widen(int words) {
    int count = cellCount();
    int waiting = queued.length * QUEUE;
    if (words > row.length) {
      spoilt |= (long) words * (count + waiting) > Math.min(mostWords, Integer.MAX_VALUE - 8);
      if (!spoilt) {
        flushAll();
        queues = new long[words * waiting];
        long[] wider = new long[words * count];
        for (int cell = 0; cell < count && cells.length > 0; cell++) {
          System.arraycopy(cells, cell * row.length, wider, cell * words, row.length);
        }
        cells = wider;
        row = Arrays.copyOf(row, words);
      }
    }
    return !spoilt;
  }

  /**
   * Gives the rows that only this or only another sketch has, and uses both up.
   *
   * @return false if those are not all, as there are too many, or a key is NULL or too long
   */
  boolean compare(RowSketch other, Difference differences) {
    if (!widen(other.row.length) || !other.widen(row.length)) {
      return false;
    }
    flushAll();
    other.flushAll();
    Arrays.setAll(cells, i -> cells[i] - other.cells[i]);
    Batch found = new Batch(key);
    Deque<Integer> waiting = new ArrayDeque<>();
    for (int first = 0; first < cellCount(); first++) {
      for (waiting.push(first); !waiting.isEmpty(); ) {
        int at = waiting.pop() * row.length;
        long sign = cells[at + COUNT];
        if (Math.abs(sign) == 1) {
          Arrays.setAll(row, i -> sign * cells[at + i]);
          if (row[CHECK] == check()) {
            remove(sign, waiting);
            differences.found(decode(found), sign > 0);
          }
        }
      }
    }
    return Arrays.stream(cells).allMatch(sum -> sum == 0);
  }

  private Batch decode(Batch into) {
    into.clear();
    for (int column = 0, next = KEY; column < key.size(); column++) {
      long word = row[next++];
      if (into.vector(column) instanceof BytesVector text) {
        byte[] bytes = new byte[(int) word];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) (row[next + i / Long.BYTES] >>> (i % Long.BYTES * 8));
        }
        text.set(0, bytes, 0, bytes.length);
        next += (bytes.length + 7) / Long.BYTES;
      } else {
        into.longs(column).set(0, word);
      }
    }
    into.endRow();
    return into;
  }
}
