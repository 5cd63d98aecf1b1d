package io.ladle.internal.format.avro;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RowSource;
import io.ladle.internal.format.binary.SparkCalendar;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.SystemLimitException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Decodes the blocks of a container file whose preceding sync markers start in a range. */
final class AvroRows implements RowSource {
  /** A count of 0, and the few bytes that a codec makes of nothing, take one byte each to state. */
  private static final int EMPTY_BLOCK_HEAD = 2;

  private final FileRange range;
  private final DataFileReader<RecordReader> file;
  private final List<Column> found;
  private final Schema schema;
  private @Nullable RecordReader records;
  private long position;

  AvroRows(MarkedStream in, FileRange range) throws IOException {
    this.range = range;
    file = new DataFileReader<>(new Input(in), new IntoBatch());
    if ("xz".equals(file.getMetaString(DataFileConstants.CODEC))) {
      throw new LadleException("its codec is xz, which Ladle does not read; write it with another");
    }
    found = RecordReader.columns(file.getSchema());
    schema = StoredSchema.refine(found, file.getMetaString(StoredSchema.KEY), AvroTypes::carrier);
    if (schema.size() == 0) {
      throw new LadleException("it has no columns");
    }
    if (range.start() > 0) {
      file.sync(range.start());
    }
  }

  @Override
  public Optional<Carriers> carriers() {
    return Carriers.shownBy(found, schema, Set.of(DataType.Kind.UUID));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public void fill(Batch batch, BadValues bad) throws IOException {
    if (records == null) {
      records =
          new RecordReader(file.getSchema(), new SparkCalendar(file::getMetaString), batch, bad);
    }
    while (!batch.isFull() && !file.pastSync(range.end())) {
      if (hasNext()) {
        file.next(records);
        batch.setPosition(batch.size(), ++position);
        batch.endRow();
      } else {
        passEmptyBlock();
      }
    }
  }

  private boolean hasNext() {
    try {
      return file.hasNext();
    } catch (SystemLimitException e) {
      throw new LadleException(
          ("a block of it unpacks to more than the %d bytes that Avro allows; if it is not damaged,"
                  + " raise the Java property %s")
              .formatted(
                  SystemLimitException.MAX_DECOMPRESS_LENGTH,
                  SystemLimitException.MAX_DECOMPRESS_LENGTH_PROPERTY),
          e);
    }
  }

  /**
   * The library takes two things for a file's end: a block of no records, which Avro's C++ writer
   * makes, and a block that is cut short.
   */
  private void passEmptyBlock() throws IOException {
    long end =
        file.previousSync() + EMPTY_BLOCK_HEAD + file.getBlockSize() + DataFileConstants.SYNC_SIZE;
    file.sync(file.previousSync());
    if (file.getBlockCount() != 0 || file.previousSync() != end) {
      throw new EOFException();
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** The object that the library offers for reuse is the reader that fills the batch. */
  private static final class IntoBatch implements DatumReader<RecordReader> {
    @Override
    public void setSchema(org.apache.avro.Schema schema) {}

    @Override
    public RecordReader read(RecordReader records, Decoder in) throws IOException {
      records.read(in);
      return records;
    }
  }

  private record Input(MarkedStream in) implements SeekableInput {
    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long tell() {
      return in.position();
    }

    @Override
    public long length() {
      return in.length();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return in.read(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
