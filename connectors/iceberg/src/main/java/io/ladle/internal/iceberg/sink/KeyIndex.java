package io.ladle.internal.iceberg.sink;

import com.google.common.hash.Hashing;
import java.util.Arrays;

/** A map from keys' bytes to numbers, in a few arrays. */
final class KeyIndex {
  /** What {@link #get} gives for a key that is not there. */
  static final long NONE = Long.MIN_VALUE;

  /** The heap that a key takes besides its own bytes. */
  static final int ENTRY_BYTES = 24;

  private byte[] bytes = new byte[1 << 10];
  // Key n lies from starts[n] to starts[n + 1].
  private int[] starts = new int[(1 << 6) + 1];
  private long[] values = new long[1 << 6];
  private int[] slots = new int[1 << 7];
  private int size;

  /** A hash whose high bits, and whose low ones, are well spread. */
  static long hash(byte[] key, int start, int length) {
    return Hashing.farmHashFingerprint64().hashBytes(key, start, length).asLong();
  }

  long get(byte[] key, int start, int length) {
    int entry = slots[slot(key, start, length)] - 1;
    return entry < 0 ? NONE : values[entry];
  }

  /** Sets a key's number, and gives the one that it had. */
  long put(byte[] key, int start, int length, long value) {
    int slot = slot(key, start, length);
    int entry = slots[slot] - 1;
    if (entry >= 0) {
      long before = values[entry];
      values[entry] = value;
      return before;
    }
    int end = Math.addExact(starts[size], length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.addExact(end, end / 2));
    }
    System.arraycopy(key, start, bytes, starts[size], length);
    values[size++] = value;
    starts[size] = end;
    slots[slot] = size;
    if (size == values.length) {
      grow();
    }
    return NONE;
  }

  /** Forgets all keys, and keeps the room. */
  void clear() {
    size = 0;
    Arrays.fill(slots, 0);
  }

  private void grow() {
    values = Arrays.copyOf(values, 2 * size);
    starts = Arrays.copyOf(starts, 2 * size + 1);
    slots = new int[2 * slots.length];
    for (int entry = 0; entry < size; entry++) {
      slots[slot(bytes, starts[entry], starts[entry + 1] - starts[entry])] = entry + 1;
    }
  }

  /** The slot that holds the key's entry plus one, or the empty one where it belongs. */
  private int slot(byte[] key, int start, int length) {
    int mask = slots.length - 1;
    int slot = (int) hash(key, start, length) & mask;
    while (slots[slot] != 0
        && !Arrays.equals(
            bytes, starts[slots[slot] - 1], starts[slots[slot]], key, start, start + length)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
