package io.ladle.internal.format.parquet;

import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.internal.format.binary.NotNull;
import io.ladle.internal.format.parquet.PagePacker.Page;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/**
 * Gathers one column of one row group as compressed pages. It uses only the first version's pages
 * and encodings, which every reader knows: a dictionary for as long as that pays, and then plain.
 */
final class ChunkWriter {
  private static final int PAGE_ROWS = 20_000;
  private static final int PAGE_BYTES = 1 << 19;
  private static final int DICTIONARY_BYTES = 1 << 20;

  private final WrittenSchema.Leaf leaf;
  private final Type physical;
  private final PagePacker packer;
  private final ValueEncoder encoder;
  private final List<Page> pages = new ArrayList<>();
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private long pagedBytes;
  private long rows;
  private long nulls;

  // The open page. Its levels stay unset while it has no NULL.
  private final Bytes plain = new Bytes();
  private int[] ids = new int[0];
  private int[] levels = new int[0];
  private int[] repetitions = new int[0];
  private int pageRows;
  private int pageValues;

  private boolean useDictionary;
  private long plainSize;
  private int firstPageEntries;
  private int pagedEntries;

  ChunkWriter(WrittenSchema.Leaf leaf, PagePacker packer, boolean tryDictionary) {
    this.leaf = leaf;
    physical = leaf.physical();
    this.packer = packer;
    DataType type = leaf.type();
    encoder =
        type.isLong() || type.isDouble()
            ? new NumberEncoder(type, physical)
            : new BytesEncoder(type, physical);
    useDictionary = tryDictionary && physical != Type.BOOLEAN;
  }

  /**
   * Adds the first rows of a flat column's vector.
   *
   * @param present working space, as long as the vector
   */
  void write(ColumnVector vector, int count, int[] present) throws IOException {
    int values = findValues(vector, count, present);
    if (values < count && leaf.definition() == 0) {
      throw NotNull.broken();
    }
    addValues(vector, present, values);
    if (values < count || pageValues < pageRows) {
      addLevels(count, present, values);
    }
    pageRows += count;
    pageValues += values;
    endPageIfFull();
  }

  /** Adds cells of a column inside a nested one, with their levels. They may end within a row. */
  void add(ColumnVector vector, int count, int[] present, int[] definitions, int[] repeats)
      throws IOException {
    int values = findValues(vector, count, present);
    addValues(vector, present, values);
    levels = atLeast(levels, pageRows + count);
    repetitions = atLeast(repetitions, pageRows + count);
    System.arraycopy(definitions, 0, levels, pageRows, count);
    System.arraycopy(repeats, 0, repetitions, pageRows, count);
    pageRows += count;
    pageValues += values;
  }

  private void addValues(ColumnVector vector, int[] present, int values) throws IOException {
    if (useDictionary) {
      ids = atLeast(ids, pageValues + values);
      long size = encoder.addToDictionary(vector, present, values, ids, pageValues);
      if (size < 0) {
        endPage();
        closeDictionary();
      } else {
        plainSize += size;
      }
    }
    if (!useDictionary) {
      encoder.addPlain(vector, present, values, plain);
    }
  }

  void endPageIfFull() throws IOException {
    if (pageRows >= PAGE_ROWS
        || plain.size() >= PAGE_BYTES
        || (useDictionary && encoder.dictionary().size() >= DICTIONARY_BYTES)) {
      endPage();
    }
  }

  private static int findValues(ColumnVector vector, int count, int[] present) {
    int values = 0;
    for (int row = 0; row < count; row++) {
      if (!vector.isNull(row)) {
        present[values++] = row;
      }
    }
    return values;
  }

  private void addLevels(int count, int[] present, int values) {
    levels = atLeast(levels, pageRows + count);
    if (pageValues == pageRows) {
      Arrays.fill(levels, 0, pageRows, 1);
    }
    Arrays.fill(levels, pageRows, pageRows + count, 0);
    for (int i = 0; i < values; i++) {
      levels[pageRows + present[i]] = 1;
    }
  }

  private static int[] atLeast(int[] array, int length) {
    return length <= array.length ? array : Arrays.copyOf(array, length + length / 2);
  }

  private void endPage() throws IOException {
    if (pageRows == 0) {
      return;
    }
    boolean numbered = useDictionary && pageValues > 0;
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, entries() - 1));
    if (numbered && pagedEntries == 0 && !dictionaryPays(width)) {
      encoder.expand(ids, pageValues, plain);
      closeDictionary();
      numbered = false;
    }
    Bytes page = packer.draft();
    putLevels(repetitions, leaf.repetition(), false, page);
    putLevels(levels, leaf.definition(), pageValues == pageRows, page);
    if (numbered) {
      page.add(width);
      RunEncoder.encode(ids, pageValues, width, page);
      reviewDictionary();
    } else if (physical == Type.BOOLEAN) {
      putBooleans(page);
    } else if (leaf.definition() > 0) {
      page.add(plain.array(), 0, plain.size());
    } else {
      page = plain;
    }
    Encoding encoding = numbered ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN;
    encodings.add(encoding);
    PageHeader header = new PageHeader(PageType.DATA_PAGE, 0, 0);
    header.setData_page_header(new DataPageHeader(pageRows, encoding, Encoding.RLE, Encoding.RLE));
    Page packed = packer.pack(header, page);
    pages.add(packed);
    pagedBytes += packed.header.length + packed.body.length + 96;
    rows += pageRows;
    nulls += pageRows - pageValues;
    pageRows = 0;
    pageValues = 0;
    plain.clear();
  }

  private int entries() {
    return encoder.dictionarySize();
  }

  private boolean dictionaryPays(int width) {
    return encoder.dictionary().size() + (long) pageValues * width / Byte.SIZE < plainSize;
  }

  /** Stops adding to a dictionary that is full, or that grows as fast as it did at first. */
  private void reviewDictionary() {
    int added = entries() - pagedEntries;
    boolean first = pagedEntries == 0;
    if (first) {
      firstPageEntries = added;
    }
    pagedEntries = entries();
    boolean endless = !first && added > pageValues / 8 && added > firstPageEntries * 0.95;
    if (endless || encoder.dictionary().size() >= DICTIONARY_BYTES) {
      closeDictionary();
    }
  }

  private void closeDictionary() {
    useDictionary = false;
    ids = new int[0];
    encoder.closeDictionary();
  }

  private void putLevels(int[] all, int highest, boolean allHighest, Bytes page) {
    if (highest == 0) {
      return;
    }
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(highest);
    int start = page.extend(Integer.BYTES);
    if (allHighest) {
      RunEncoder.run(highest, pageRows, width, page);
    } else {
      RunEncoder.encode(all, pageRows, width, page);
    }
    Bytes.setInt(page.array(), start, page.size() - start - Integer.BYTES);
  }

  private void putBooleans(Bytes page) {
    for (int first = 0; first < pageValues; first += Byte.SIZE) {
      int eight = 0;
      for (int i = first; i < Math.min(pageValues, first + Byte.SIZE); i++) {
        eight |= plain.array()[i] << (i - first);
      }
      page.add(eight);
    }
  }

  /** The bytes of heap that it holds. */
  long memory() {
    return pagedBytes
        + plain.array().length
        + 4L * (ids.length + levels.length + repetitions.length)
        + encoder.memory();
  }

  /** About the most bytes that it would have if it were finished now. */
  long size() {
    long open = useDictionary ? 2L * pageValues : plain.size();
    return pagedBytes + open + pageRows / 4 + encoder.dictionary().size();
  }

  /** Whether the finished chunk has a dictionary. */
  boolean hasDictionary() {
    return pagedEntries > 0;
  }

  /** Writes the chunk to a stream that stands at {@code position} in its file. */
  ColumnChunk finish(OutputStream out, long position) throws IOException {
    endPage();
    ColumnMetaData meta = new ColumnMetaData().setData_page_offset(position);
    if (hasDictionary()) {
      PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, 0, 0);
      header.setDictionary_page_header(
          new DictionaryPageHeader(entries(), Encoding.PLAIN_DICTIONARY));
      Page page = packer.pack(header, encoder.dictionary());
      pages.add(0, page);
      meta.setDictionary_page_offset(position);
      meta.setData_page_offset(position + page.header.length + page.body.length);
    }
    long size = 0;
    long rawSize = 0;
    for (Page page : pages) {
      out.write(page.header);
      out.write(page.body);
      size += page.header.length + page.body.length;
      rawSize += page.header.length + page.rawSize;
    }
    pages.clear();
    Statistics statistics = new Statistics().setNull_count(nulls);
    encoder.describe(statistics);
    meta.setType(physical).setPath_in_schema(leaf.path()).setCodec(packer.codec());
    meta.setEncodings(List.copyOf(encodings)).setNum_values(rows).setStatistics(statistics);
    meta.setTotal_compressed_size(size).setTotal_uncompressed_size(rawSize);
    return new ColumnChunk(0).setMeta_data(meta);
  }
}
