package io.ladle.internal.format.sequencefile;

import io.airlift.compress.lz4.Lz4Codec;
import io.airlift.compress.zstd.ZstdCodec;
import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.HadoopInput;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RowSource;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.DeflateCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.SnappyCodec;

/** Decodes the records from the first sync marker in a range to the first one after it. */
final class SequenceRows implements RowSource {
  private final MarkedStream in;
  private final FileRange range;
  private final SequenceFile.Reader file;
  private final SequenceLayout layout;
  private final DataOutputBuffer key = new DataOutputBuffer();
  private final DataOutputBuffer value = new DataOutputBuffer();
  private final SequenceFile.ValueBytes stored;
  private boolean more;
  private long position;

  /**
   * Opens a range.
   *
   * @param wanted the columns for records that have no schema, or none
   */
  SequenceRows(MarkedStream in, FileRange range, List<Column> wanted, Options options)
      throws IOException {
    this.in = in;
    this.range = range;
    file =
        new SequenceFile.Reader(
            new KnownClasses(),
            SequenceFile.Reader.stream(
                new FSDataInputStream(new BufferedFSInputStream(new HadoopInput(in), 1 << 16))),
            SequenceFile.Reader.length(in.length()));
    layout = layout(file, wanted, options);
    stored = file.createValueBytes();
    if (range.start() > file.getPosition()) {
      file.sync(range.start());
    }
    more = file.getPosition() < range.end();
  }

  private static SequenceLayout layout(
      SequenceFile.Reader file, List<Column> wanted, Options options) throws IOException {
    Text version = file.getMetadata().get(new Text(MapLayout.KEY));
    Text schema = file.getMetadata().get(new Text(StoredSchema.KEY));
    if (version == null || schema == null) {
      List<Column> columns =
          schema == null ? wanted : StoredSchema.read(schema.toString()).columns();
      if (RecordLayout.fits(file.getKeyClassName(), file.getValueClassName(), columns)) {
        return new RecordLayout(columns, options);
      }
      return NamedLayout.fits(file.getKeyClassName(), file.getValueClassName(), wanted)
          ? new NamedLayout(wanted, options.has(ReadKeys.COLUMNS))
          : new PairLayout(file.getKeyClassName(), file.getValueClassName());
    }
    if (!version.toString().equals(MapLayout.VERSION)) {
      throw new LadleException(
          "its layout has version %s, and this Ladle reads version %s; use a newer Ladle"
              .formatted(version, MapLayout.VERSION));
    }
    return new MapLayout(StoredSchema.read(schema.toString()));
  }

  @Override
  public Schema schema() {
    return layout.schema();
  }

  /** The file's columns. Where it has no schema, that takes its first record. */
  @Override
  public Schema describe() throws IOException {
    if (layout instanceof NamedLayout named && more && nextRecord()) {
      stored.writeUncompressedBytes(value.reset());
      return named.schemaOf(wrap(value));
    }
    return schema();
  }

  @Override
  public void fill(Batch batch, BadValues bad) throws IOException {
    while (more && !batch.isFull()) {
      more = nextRecord();
      if (more) {
        stored.writeUncompressedBytes(value.reset());
        layout.read(wrap(key), wrap(value), batch, bad);
        batch.setPosition(batch.size(), ++position);
        batch.endRow();
      }
    }
  }

  private boolean nextRecord() throws IOException {
    long before = file.getPosition();
    if (file.nextRaw(key.reset(), stored) >= 0) {
      return before < range.end() || !file.syncSeen();
    }
    if (file.isBlockCompressed() && before < range.file().length()) {
      // Hadoop takes a block that is cut short for the file's end.
      throw new EOFException();
    }
    return false;
  }

  private static ByteBuffer wrap(DataOutputBuffer bytes) {
    return ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
  }

  @Override
  public void close() throws IOException {
    try (in) {
      file.close();
    }
  }

  /**
   * Keeps Hadoop from loading the classes that a file names. Records are read as bytes, so any
   * Writable stands in for theirs. Codecs that need a library of their own are read in Java.
   */
  private static final class KnownClasses extends Configuration {
    KnownClasses() {
      super(false);
    }

    @Override
    public Class<?> getClassByName(String name) throws ClassNotFoundException {
      if (name.startsWith("org.apache.hadoop.io.serializer.")) {
        return super.getClassByName(name);
      }
      return switch (name) {
        case "org.apache.hadoop.io.compress.DefaultCodec" -> DefaultCodec.class;
        case "org.apache.hadoop.io.compress.DeflateCodec" -> DeflateCodec.class;
        case "org.apache.hadoop.io.compress.GzipCodec" -> GzipCodec.class;
        case "org.apache.hadoop.io.compress.BZip2Codec" -> BZip2Codec.class;
        case "org.apache.hadoop.io.compress.SnappyCodec" -> SnappyCodec.class;
        case "org.apache.hadoop.io.compress.Lz4Codec" -> Lz4Codec.class;
        case "org.apache.hadoop.io.compress.ZStandardCodec" -> ZstdCodec.class;
        default -> {
          if (name.endsWith("Codec")) {
            throw new LadleException(
                "its codec is " + name + ", which Ladle does not read; write it with another");
          }
          yield BytesWritable.class;
        }
      };
    }
  }
}
