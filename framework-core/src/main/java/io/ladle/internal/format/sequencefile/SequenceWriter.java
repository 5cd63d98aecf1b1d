package io.ladle.internal.format.sequencefile;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Writes one file in {@link MapLayout}, compressed by block or not at all. */
final class SequenceWriter implements FormatWriter {
  private static final byte[] NO_KEY = {};

  private final MapLayout layout;
  private final OutputStream buffered;
  private final Writer file;
  private final SequenceFile.ValueBytes value = new CurrentRow();
  private ByteBuffer row = ByteBuffer.allocate(0);

  SequenceWriter(Schema schema, @Nullable CompressionCodec codec, OutputStream out)
      throws IOException {
    layout = new MapLayout(schema);
    buffered = new BufferedOutputStream(out, 1 << 16);
    SequenceFile.Metadata metadata = new SequenceFile.Metadata();
    metadata.set(new Text(MapLayout.KEY), new Text(MapLayout.VERSION));
    metadata.set(new Text(StoredSchema.KEY), new Text(StoredSchema.write(schema)));
    file =
        SequenceFile.createWriter(
            new Configuration(false),
            Writer.stream(new FSDataOutputStream(buffered, null)),
            Writer.keyClass(NullWritable.class),
            Writer.valueClass(MapWritable.class),
            Writer.metadata(metadata),
            Writer.compression(
                codec == null ? CompressionType.NONE : CompressionType.BLOCK, codec));
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int i = 0; i < batch.size(); i++) {
      int length = layout.maxLength(batch, i);
      row = length <= row.capacity() ? row.clear() : ByteBuffer.allocate(length + length / 8);
      layout.write(batch, i, row);
      file.appendRaw(NO_KEY, 0, 0, value);
    }
  }

  @Override
  public long spill() throws IOException {
    file.sync();
    buffered.flush();
    return 0;
  }

  @Override
  public void finish() throws IOException {
    // It writes the last block, and leaves open a stream that it was given.
    file.close();
    buffered.flush();
  }

  /** Closing Hadoop's writer would complete the file. */
  @Override
  public void close() {}

  private final class CurrentRow implements SequenceFile.ValueBytes {
    @Override
    public void writeUncompressedBytes(DataOutputStream out) throws IOException {
      out.write(row.array(), row.arrayOffset(), row.position());
    }

    @Override
    public void writeCompressedBytes(DataOutputStream out) {
      throw new IllegalStateException("rows are not compressed one by one");
    }

    @Override
    public int getSize() {
      return row.position();
    }
  }
}
