package io.ladle.internal.format.sequencefile;

import com.google.common.primitives.Longs;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Writes one file in {@link RecordLayout}, under the name of a class that need not exist here. */
final class RecordWriter extends SequenceOutput {
  private final RecordLayout layout;
  private final TaskContext context;
  private final DataOutputBuffer record = new DataOutputBuffer();
  private long rows;

  RecordWriter(
      Schema schema,
      String className,
      Options options,
      @Nullable CompressionCodec codec,
      OutputStream out,
      TaskContext context)
      throws IOException {
    super(
        new Renaming(out, className),
        LongWritable.class,
        BytesWritable.class,
        Map.of(StoredSchema.KEY, StoredSchema.write(schema)),
        codec);
    layout = new RecordLayout(schema.columns(), options);
    this.context = context;
  }

  @Override
  public void write(Batch batch) throws IOException {
    long inexact = 0;
    boolean mayLose = context.allows(Risk.AMBIGUOUS_TEXT);
    for (int row = 0; row < batch.size(); row++) {
      inexact += layout.write(batch, row, record.reset(), mayLose) ? 0 : 1;
      append(Longs.toByteArray(rows++), ByteBuffer.wrap(record.getData(), 0, record.getLength()));
    }
    context.warn("rows have a time that Sqoop's records truncate or leave ambiguous", inexact);
  }

  /** Puts another value class in the header, since Hadoop takes the name from a loaded class. */
  private static final class Renaming extends FilterOutputStream {
    private int toSkip;

    Renaming(OutputStream out, String className) throws IOException {
      super(out);
      out.write(start(className));
      toSkip = start(BytesWritable.class.getName()).length;
    }

    private static byte[] start(String valueClass) throws IOException {
      DataOutputBuffer header = new DataOutputBuffer();
      header.write(new byte[] {'S', 'E', 'Q', 6});
      Text.writeString(header, LongWritable.class.getName());
      Text.writeString(header, valueClass);
      return Arrays.copyOf(header.getData(), header.getLength());
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      int skip = Math.min(length, toSkip);
      toSkip -= skip;
      out.write(bytes, offset + skip, length - skip);
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }
  }
}
