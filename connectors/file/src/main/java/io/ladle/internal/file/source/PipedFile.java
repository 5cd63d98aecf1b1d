package io.ladle.internal.file.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ladle.api.format.Compression;
import io.ladle.internal.file.Formats;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Gives the bytes of a pipe the name that a file of their kind would have. */
final class PipedFile {
  private static final int HEAD = 4096;
  private static final Pattern JSON =
      Pattern.compile("(\u00ef\u00bb\u00bf)?\\s*(\\[\\s*)?(\\{\\s*[\"}]|(?<=[\\[\\s])\\]\\s*\\z)");
  private static final Map<Compression, Pattern> CODECS =
      Map.of(
          Compression.GZIP, Pattern.compile("\\x1f\\x8b"),
          Compression.ZSTD, Pattern.compile("\\x28\\xb5\\x2f\\xfd"),
          Compression.BZIP2, Pattern.compile("BZh[1-9](1AY&SY|\\x17rE8P)"));

  private PipedFile() {}

  /**
   * Links saved bytes to a name beside them.
   *
   * @param pipe the pipe's own name, which counts first
   */
  static Path named(Path saved, String pipe, Formats formats) throws IOException {
    byte[] head;
    try (InputStream in = Files.newInputStream(saved)) {
      head = in.readNBytes(HEAD);
    }
    String start = new String(head, ISO_8859_1);
    Compression codec =
        CODECS.entrySet().stream()
            .filter(entry -> entry.getValue().matcher(start).lookingAt())
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(Compression.ofName(pipe));
    String extension;
    if (formats.ofFile(pipe).isPresent()) {
      String own = pipe.substring(0, pipe.length() - Compression.ofName(pipe).suffix().length());
      extension = own.substring(Math.max(0, own.lastIndexOf('.')));
    } else if (codec == Compression.GZIP) {
      extension = ofText(unzipped(saved));
    } else {
      extension = codec == Compression.NONE && formats.ofBytes(head).isEmpty() ? ofText(head) : "";
    }
    Path link = saved.resolveSibling("piped" + extension + codec.suffix());
    return Files.exists(link) ? link : Files.createLink(link, saved);
  }

  private static String ofText(byte[] head) {
    return JSON.matcher(new String(head, ISO_8859_1)).lookingAt() ? ".jsonl" : ".csv";
  }

  private static byte[] unzipped(Path file) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = new GZIPInputStream(raw)) {
      return in.readNBytes(HEAD);
    } catch (ZipException | EOFException damaged) {
      // The format's reader says so.
      return new byte[0];
    }
  }
}
