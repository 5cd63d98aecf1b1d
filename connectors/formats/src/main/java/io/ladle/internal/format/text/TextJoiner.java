package io.ladle.internal.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.data.Excerpts;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Options;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Joins text files end to end. Compressed ones become the members or frames of one file. */
public final class TextJoiner implements FileJoiner {
  private static final int BUFFER_SIZE = 128 << 10;
  private static final int NO_BYTE = -1;

  private final Compression compression;
  private final Syntax syntax;
  private final byte terminator;
  private final String opening;
  private final UnaryOperator<Options> following;

  private TextJoiner(
      Compression compression, Syntax syntax, String opening, UnaryOperator<Options> following) {
    this.compression = compression;
    this.syntax = syntax;
    terminator = (byte) (syntax.terminator() == Syntax.NONE ? '\n' : syntax.terminator());
    this.opening = opening;
    this.following = following;
  }

  /**
   * A joiner, unless the codec's other readers would stop at the end of the first file.
   *
   * @param opening what every record starts with
   * @param following gives the keys of a file that is not the first
   */
  public static Optional<FileJoiner> of(
      Options options, Syntax syntax, String opening, UnaryOperator<Options> following) {
    Compression compression = options.get(Compression.OPTION);
    return compression == Compression.DEFLATE || compression == Compression.SNAPPY
        ? Optional.empty()
        : Optional.of(new TextJoiner(compression, syntax, opening, following));
  }

  @Override
  public Options following(Options options) {
    return following.apply(options);
  }

  @Override
  public void checkStored(InputFile stored, InputFile model) throws IOException {
    byte[] start;
    try (InputStream in = open(model)) {
      start = in.readAllBytes();
    }
    byte[] wanted = start.length > 0 ? start : opening.getBytes(UTF_8);
    try (InputStream in = open(stored)) {
      byte[] found = in.readNBytes(wanted.length);
      if (found.length > 0 && !Arrays.equals(found, wanted)) {
        throw new LadleException(
            "it starts with %s, where this job's would start with %s"
                .formatted(shown(found), shown(wanted)));
      }
      if (found.length < start.length) {
        throw new LadleException("it has no header");
      }
      if (compression != Compression.NONE
          || syntax.quote() != Syntax.NONE
          || syntax.escape() != Syntax.NONE) {
        checkEnd(new SequenceInputStream(new ByteArrayInputStream(found), in));
      }
    }
  }

  /** Rows behind a damaged member could not be read, and those behind an open quote are a value. */
  private void checkEnd(InputStream in) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    Syntax.State state = Syntax.State.RECORD_START;
    for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
      for (int i = 0; i < count; i++) {
        state = syntax.next(state, buffer[i]);
      }
    }
    switch (state) {
      case RECORD_START, AFTER_CR -> {}
      case QUOTED, QUOTED_ESCAPE, PLAIN_ESCAPE ->
          throw new LadleException("it ends inside a value, so it is cut short");
      default -> {
        if (compression != Compression.NONE) {
          throw new LadleException("its last line has no end");
        }
      }
    }
  }

  private static String shown(byte[] text) {
    return Excerpts.quote(new String(text, UTF_8));
  }

  private InputStream open(InputFile file) throws IOException {
    InputStream raw = file.open();
    try {
      return compression == Compression.NONE ? raw : new Unpacked(raw, compression);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  @Override
  public void join(List<InputFile> files, OutputStream out) throws IOException {
    for (InputFile file : files) {
      try (InputStream in = file.open()) {
        int last = copy(in, out);
        if (compression == Compression.NONE && last != NO_BYTE && (byte) last != terminator) {
          out.write(terminator);
        }
      }
    }
    out.flush();
  }

  /** Returns the last byte. */
  private static int copy(InputStream in, OutputStream out) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    int last = NO_BYTE;
    for (int count = in.readNBytes(buffer, 0, BUFFER_SIZE);
        count > 0;
        count = in.readNBytes(buffer, 0, BUFFER_SIZE)) {
      out.write(buffer, 0, count);
      last = buffer[count - 1] & 0xff;
    }
    return last;
  }
}
