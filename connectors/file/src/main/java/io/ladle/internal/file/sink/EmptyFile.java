package io.ladle.internal.file.sink;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.NoTask;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import io.ladle.api.option.Options;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** What a job would write with no rows, held in memory. */
final class EmptyFile implements InputFile {
  private final byte[] bytes;

  EmptyFile(Format format, Schema schema, Options keys, Context run) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (FormatWriter writer = format.write(schema, keys, out, new NoTask(run))) {
      writer.finish();
    }
    bytes = out.toByteArray();
  }

  @Override
  public String name() {
    return "empty";
  }

  @Override
  public long length() {
    return bytes.length;
  }

  @Override
  public SeekableStream open() {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    return new SeekableStream() {
      @Override
      public long position() {
        return (long) bytes.length - in.available();
      }

      @Override
      public void seek(long position) throws IOException {
        in.reset();
        in.skipNBytes(position);
      }

      @Override
      public int read() {
        return in.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        return in.read(into, offset, length);
      }
    };
  }
}
