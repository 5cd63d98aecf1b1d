package com.example.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a stream, each of bounded length, and the offset of the next. */
final class BoundedLines implements Closeable {
  private static final int LONGEST = 16 << 20;

  private final InputStream in;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long offset;

  BoundedLines(InputStream in, long offset) {
    this.in = new BufferedInputStream(in);
    this.offset = offset;
  }

  long offset() {
    return offset;
  }

  /** The next line, or null after the last. */
  @Nullable String next() throws IOException {
    line.reset();
    for (int next = in.read(); next >= 0; next = in.read()) {
      offset++;
      if (next == '\n') {
        return line.toString(UTF_8);
      }
      if (line.size() == LONGEST) {
        throw new LadleException("a line is longer than the limit of 16 MB");
      }
      line.write(next);
    }
    return line.size() == 0 ? null : line.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
