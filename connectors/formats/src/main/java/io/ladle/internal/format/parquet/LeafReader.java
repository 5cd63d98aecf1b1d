package io.ladle.internal.format.parquet;

import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Decoding;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the cells of one column in one row group. It decodes a stretch of them at a time,
 * which never crosses a page.
 */
final class LeafReader {
  /** The most that a stretch of values with shared prefixes may unfold to. */
  private static final int UNFOLDED_BYTES = 1 << 25;

  private final SchemaNode field;
  private final Decoding decoding;
  private final PageReader pages;
  private final Bytes page = new Bytes();
  private final RawValues values;
  private final int[] definitions;
  private final int[] repetitions;
  private final int[] ids;
  private @Nullable RawValues dictionary;
  private long unpagedCells;

  // The open page.
  private @Nullable RunDecoder definitionRuns;
  private @Nullable RunDecoder repetitionRuns;
  private @Nullable ValueDecoder decoder;
  private Encoding encoding = Encoding.PLAIN;
  private int valuesStart;
  private int pageCells;
  private int undecodedCells;

  // The stretch.
  private int at;
  private int end;

  LeafReader(SchemaNode field, Decoding decoding, PageReader pages, long cells, int capacity) {
    this.field = field;
    this.decoding = decoding;
    this.pages = pages;
    unpagedCells = cells;
    values = new RawValues(field.element().getType(), capacity);
    definitions = new int[capacity];
    repetitions = new int[field.repetition() > 0 ? capacity : 0];
    ids = new int[capacity];
  }

  boolean hasMore() {
    return at < end || undecodedCells > 0 || unpagedCells > 0;
  }

  /** How many cells are decoded, from the current one on. It is at least one. */
  int ready() throws IOException {
    if (at == end) {
      decodeStretch();
    }
    return end - at;
  }

  int definition() throws IOException {
    ready();
    return definitions[at];
  }

  int repetition() throws IOException {
    ready();
    return repetitions[at];
  }

  void skip() throws IOException {
    ready();
    at++;
  }

  /** The bytes of the next cells, which must be ready. */
  long bytes(int count) {
    long bytes = 0;
    for (int i = 0; values.sliced && i < count; i++) {
      bytes += values.lengths[at + i];
    }
    return bytes;
  }

  /** Moves the current cell, which must be ready and not NULL, into a row. */
  void take(ColumnVector vector, int row) {
    int cell = at++;
    if (values.sliced) {
      decoding.set(values.buffer, values.starts[cell], values.lengths[cell], vector, row);
    } else {
      decoding.set(values.numbers[cell], vector, row);
    }
  }

  /** Moves the next cells, which must be ready, into the first rows of a batch's column. */
  void take(int count, Batch batch, int column, BadValues bad) {
    ColumnVector vector = batch.vector(column);
    int present = field.definition();
    for (int row = 0; row < count; row++) {
      if (definitions[at] < present) {
        vector.setNull(row);
        at++;
        continue;
      }
      try {
        take(vector, row);
      } catch (ValueException e) {
        bad.add(row, column, e);
      }
    }
  }

  private void decodeStretch() throws IOException {
    while (undecodedCells == 0) {
      nextPage();
    }
    int count = Math.min(undecodedCells, definitions.length);
    if (encoding == Encoding.DELTA_BYTE_ARRAY) {
      count = Math.min(count, 1 + UNFOLDED_BYTES / (page.size() + 1));
    }
    if (repetitionRuns != null) {
      repetitionRuns.read(repetitions, count);
    }
    int present = count;
    if (definitionRuns != null) {
      definitionRuns.read(definitions, count);
      for (int i = 0; i < count; i++) {
        present -=
            Objects.checkIndex(definitions[i], field.definition() + 1) < field.definition() ? 1 : 0;
      }
    }
    if (present > 0) {
      // Made no sooner, since a page of NULLs may hold nothing for it.
      decoder = decoder == null ? startValues() : decoder;
      decoder.read(values, present);
    }
    values.spread(present, definitions, field.definition(), count);
    undecodedCells -= count;
    at = 0;
    end = count;
  }

  private void nextPage() throws IOException {
    if (unpagedCells <= 0) {
      throw new IOException(
          "\"" + field.name() + "\" has fewer values than its row group has rows");
    }
    PageHeader header = pages.next(page);
    decoder = null;
    valuesStart = 0;
    switch (header.getType()) {
      case DICTIONARY_PAGE -> readDictionary(header.getDictionary_page_header().getNum_values());
      case DATA_PAGE -> {
        DataPageHeader data = header.getData_page_header();
        startPage(data.getNum_values(), data.getEncoding());
        repetitionRuns = levels(field.repetition(), data.getRepetition_level_encoding());
        definitionRuns = levels(field.definition(), data.getDefinition_level_encoding());
      }
      case DATA_PAGE_V2 -> {
        DataPageHeaderV2 data = header.getData_page_header_v2();
        startPage(data.getNum_values(), data.getEncoding());
        repetitionRuns = levels(field.repetition(), data.getRepetition_levels_byte_length());
        definitionRuns = levels(field.definition(), data.getDefinition_levels_byte_length());
      }
      case INDEX_PAGE -> {}
    }
  }

  private void readDictionary(int size) {
    Bytes entries = new Bytes();
    entries.add(page.array(), 0, page.size());
    dictionary = new RawValues(field.element().getType(), size);
    new PlainDecoder(field.element(), entries, 0).read(dictionary, size);
  }

  private void startPage(int cells, Encoding valueEncoding) throws IOException {
    if (cells < 0 || cells > unpagedCells) {
      throw new IOException("a page of \"" + field.name() + "\" has a wrong count of values");
    }
    unpagedCells -= cells;
    pageCells = cells;
    undecodedCells = cells;
    encoding = valueEncoding;
  }

  private @Nullable RunDecoder levels(int highest, Encoding levelEncoding) {
    if (highest == 0 || pageCells == 0) {
      return null;
    }
    int from = valuesStart;
    if (levelEncoding == Encoding.BIT_PACKED) {
      valuesStart += (int) (((long) pageCells * width(highest) + 7) / Byte.SIZE);
      return RunDecoder.ofBitPacked(page.array(), from, pageCells, width(highest));
    }
    valuesStart += Integer.BYTES;
    return levels(highest, Bytes.getInt(page.array(), from));
  }

  private @Nullable RunDecoder levels(int highest, int length) {
    int from =
        Objects.checkFromIndexSize(valuesStart, /* size= */ length, /* length= */ page.size());
    valuesStart += length;
    return highest == 0 ? null : new RunDecoder(page.array(), from, valuesStart, width(highest));
  }

  private static int width(int highest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
  }

  private ValueDecoder startValues() throws IOException {
    if (encoding == Encoding.PLAIN) {
      return new PlainDecoder(field.element(), page, valuesStart);
    }
    if (encoding != Encoding.PLAIN_DICTIONARY && encoding != Encoding.RLE_DICTIONARY) {
      return new LibraryDecoder(field.element(), encoding, pageCells, page, valuesStart);
    }
    RawValues entries = dictionary;
    if (entries == null) {
      throw new IOException("the dictionary of \"" + field.name() + "\" is missing");
    }
    RunDecoder runs =
        new RunDecoder(page.array(), valuesStart + 1, page.size(), page.array()[valuesStart]);
    return (into, count) -> {
      runs.read(ids, count);
      into.lookUp(entries, ids, count);
    };
  }
}
