package io.ladle.internal.format.parquet;

import io.ladle.api.LadleException;
import io.ladle.api.format.FileRange;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.HiveCalendar;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.SparkCalendar;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A file's schema, and those of its row groups whose middles lie in a range. */
final class Footer extends Util.FileMetaDataConsumer {
  /** A row group, and how many rows lie before it. */
  record Group(RowGroup meta, long rowsBefore) {}

  private static final int TAIL = 8;

  private final FileRange range;
  private final Deque<Group> groups = new ArrayDeque<>();
  private final Map<String, String> ofWriter = new HashMap<>();
  private List<SchemaElement> elements = List.of();
  private @Nullable String storedSchema;
  private long rows;
  private boolean statesNoRows;

  private Footer(FileRange range) {
    this.range = range;
  }

  static Footer read(MarkedStream in, FileRange range) throws IOException {
    byte[] tail = new byte[TAIL];
    in.readAt(in.length() - TAIL, tail, 0, TAIL);
    String magic = new String(tail, Integer.BYTES, Integer.BYTES, StandardCharsets.US_ASCII);
    if (magic.equals("PARE")) {
      throw encrypted();
    }
    if (!magic.equals(ParquetWriter.MAGIC)) {
      throw new IOException("it does not end with " + ParquetWriter.MAGIC);
    }
    in.seek(in.length() - TAIL - Bytes.getInt(tail, 0));
    Footer footer = new Footer(range);
    Util.readFileMetaData(new BufferedInputStream(in, 1 << 16), footer);
    // This reader of the library's does not check that the required fields were there.
    if (footer.rows == 0 && !footer.statesNoRows) {
      throw new IOException("its footer has lost its row groups");
    }
    return footer;
  }

  private static LadleException encrypted() {
    return new LadleException("it is encrypted, which Ladle does not read; decrypt it first");
  }

  /** Where a column's first page lies. Some writers put 0 for a dictionary that is absent. */
  static long start(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
  }

  /** Gives a column's decoding the calendar of the file's writer. */
  UnaryOperator<Decoding> calendar() {
    SparkCalendar spark = new SparkCalendar(ofWriter::get);
    HiveCalendar hive = new HiveCalendar(ofWriter::get);
    return decoding -> hive.applyTo(spark.applyTo(decoding));
  }

  List<SchemaElement> elements() {
    return elements;
  }

  @Nullable String storedSchema() {
    return storedSchema;
  }

  /** Takes the range's next row group, if it has one more. */
  @Nullable Group nextGroup() {
    return groups.poll();
  }

  @Override
  public void addRowGroup(RowGroup group) {
    if (group.getNum_rows() == 0) {
      if (group.getColumns().stream()
          .anyMatch(chunk -> chunk.isSetMeta_data() && chunk.getMeta_data().getNum_values() > 0)) {
        throw new IllegalArgumentException("a row group has values and no rows");
      }
      return;
    }
    long size = 0;
    for (ColumnChunk chunk : group.getColumns()) {
      if (chunk.isSetCrypto_metadata()) {
        throw encrypted();
      }
      if (!chunk.isSetMeta_data() || chunk.isSetFile_path() || group.getNum_rows() < 0) {
        throw new IllegalArgumentException("its footer describes data that is not in it");
      }
      size += chunk.getMeta_data().getTotal_compressed_size();
    }
    long middle = start(group.getColumns().get(0).getMeta_data()) + size / 2;
    // A group with wrong offsets must still be some range's, to be found damaged.
    middle = Math.max(0, Math.min(middle, range.file().length() - 1));
    if (middle >= range.start() && middle < range.end()) {
      groups.add(new Group(group, rows));
    }
    rows += group.getNum_rows();
  }

  @Override
  public void setSchema(List<SchemaElement> schema) {
    elements = schema;
  }

  @Override
  public void addKeyValueMetaData(KeyValue entry) {
    if (StoredSchema.KEY.equals(entry.getKey())) {
      storedSchema = entry.getValue();
    } else if (entry.getKey().startsWith(SparkCalendar.KEYS)
        || entry.getKey().startsWith(HiveCalendar.KEYS)) {
      ofWriter.put(entry.getKey(), Objects.toString(entry.getValue(), ""));
    }
  }

  @Override
  public void setEncryptionAlgorithm(EncryptionAlgorithm algorithm) {
    throw encrypted();
  }

  @Override
  public void setFooterSigningKeyMetadata(byte[] key) {}

  @Override
  public void setVersion(int version) {}

  /** The row groups' own counts are used, since some writers get this one wrong. */
  @Override
  public void setNumRows(long count) {
    statesNoRows = count == 0;
  }

  @Override
  public void setCreatedBy(String writer) {}
}
