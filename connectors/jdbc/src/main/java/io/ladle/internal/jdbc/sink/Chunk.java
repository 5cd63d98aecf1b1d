package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The rows of one statement, copied so that they can be sent again. Its batches are reused, and all
 * but the last are full.
 */
final class Chunk {
  private static final long FULL_BYTES = 4 << 20;

  private final Schema schema;
  private final OptionalLong mark;
  private final List<Batch> batches = new ArrayList<>();
  private int used;
  private int rows;
  private long bytes;
  private boolean unparsed;

  /**
   * An empty chunk.
   *
   * @param mark the attempt's, if the load is staged
   */
  Chunk(Load load, OptionalLong mark) {
    this.mark = mark;
    schema =
        new Schema(
            load.fields().stream()
                .map(field -> new Column(field.name(), field.binding().type()))
                .toList(),
            List.of());
  }

  Schema schema() {
    return schema;
  }

  /** The number of fields that hold the input's values. */
  int width() {
    return schema.size() - (mark.isPresent() ? 2 : 0);
  }

  int rows() {
    return rows;
  }

  /** Whether some rows are {@linkplain Passage unparsed}. */
  boolean hasEncoded() {
    return unparsed;
  }

  boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  boolean isOversized() {
    return bytes >= 2 * FULL_BYTES;
  }

  List<Batch> batches() {
    return batches.subList(0, used);
  }

  void clear() {
    batches.subList(used, batches.size()).clear();
    batches.forEach(Batch::clear);
    used = 0;
    rows = 0;
    unparsed = false;
    bytes = 0;
  }

  /**
   * Adds rows, with their positions.
   *
   * @param sources for each field, the batch's column that fills it
   */
  void add(Batch from, int[] sources, int start, int end) {
    for (int next = start; next < end; ) {
      Batch to = open();
      int at = to.size();
      int count = Math.min(end - next, to.capacity() - at);
      copyValues(from, sources, next, to, count);
      for (int i = 0; i < count; i++) {
        to.setPosition(at + i, from.position(next + i));
      }
      if (mark.isPresent()) {
        LongVector marks = to.longs(sources.length);
        LongVector positions = to.longs(sources.length + 1);
        for (int row = at; row < at + count; row++) {
          boolean delete = from.isDelete(next + row - at);
          marks.set(row, delete ? LoadReceipt.ofDeletes(mark.getAsLong()) : mark.getAsLong());
          if (delete) {
            to.markDelete(row);
          }
          positions.set(row, to.position(row));
        }
      }
      to.setSize(at + count);
      bytes += (long) count * (schema.size() + 1) * Long.BYTES;
      rows += count;
      next += count;
    }
  }

  private void copyValues(Batch from, int[] sources, int start, Batch to, int count) {
    BytesVector encoded = from.encoded();
    int at = to.size();
    if (encoded == null) {
      copyColumns(from, sources, start, to, at, count);
      for (int i = 0; to.encoded() != null && i < count; i++) {
        to.holdEncoded().setNull(at + i);
      }
      return;
    }
    bytes += copy(encoded, start, to.holdEncoded(), at, count);
    for (int next = 0; next < count; next++) {
      int first = next;
      while (next < count && encoded.isNull(start + next)) {
        next++;
      }
      if (next > first) {
        copyColumns(from, sources, start + first, to, at + first, next - first);
      }
      unparsed |= next < count;
    }
  }

  private void copyColumns(Batch from, int[] sources, int start, Batch to, int at, int count) {
    for (int field = 0; field < sources.length; field++) {
      bytes += copy(from.vector(sources[field]), start, to.vector(field), at, count);
    }
  }

  /** Becomes a copy of some rows of another chunk, from {@code first} to {@code last} inclusive. */
  void fill(Chunk other, int first, int last) {
    clear();
    int[] sources = IntStream.range(0, width()).toArray();
    int offset = 0;
    for (Batch batch : other.batches()) {
      add(batch, sources, Math.max(0, first - offset), Math.min(batch.size(), last + 1 - offset));
      offset += batch.size();
    }
  }

  private Batch open() {
    if (used == 0 || batches.get(used - 1).isFull()) {
      if (used == batches.size()) {
        batches.add(new Batch(schema, Long.MAX_VALUE));
      }
      used++;
    }
    return batches.get(used - 1);
  }

  /** Copies some rows, and gives the bytes of their content. */
  private static long copy(ColumnVector from, int start, ColumnVector to, int at, int count) {
    to.copy(at, from, start, count);
    long length = 0;
    if (to instanceof BytesVector values) {
      for (int row = at; row < at + count; row++) {
        length += values.isNull(row) ? 0 : values.length(row);
      }
    }
    return length;
  }
}
