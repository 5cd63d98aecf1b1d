package io.ladle.internal.file;

import io.ladle.api.LadleException;
import io.ladle.api.format.Format;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Suggestions;
import io.ladle.api.plugin.Installed;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The file formats that a job can name. */
public final class Formats {
  private static final String CODEC = "\\.(gz|bz2|zst|deflate|snappy)";

  private final Installed extensions;

  public Formats(Installed extensions) {
    this.extensions = extensions;
  }

  public List<Format> all() {
    return extensions.ofKind(Format.class);
  }

  /** All of them, or of the plugins' formats only the one that a path's extension names. */
  public List<Format> possibleAt(String path) {
    return ofFile(path)
        .map(
            own ->
                Stream.concat(extensions.atHand(Format.class).stream(), Stream.of(own))
                    .distinct()
                    .toList())
        .orElseGet(this::all);
  }

  public Optional<Format> find(String name) {
    return extensions.named(Format.class, name.strip());
  }

  public Format require(String name) {
    return find(name).orElseThrow(() -> new LadleException(unknown(name)));
  }

  /** What to say of a name that no format has. */
  public String unknown(String name) {
    return "there is no format \"%s\"; %s%s"
        .formatted(
            name,
            Suggestions.advice(name, extensions.names(Format.class), "formats"),
            extensions.faultNote());
  }

  /** The format that a file's extension names. A codec's extension may follow it. */
  public Optional<Format> ofFile(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return extensions
        .formatOf(name)
        .or(() -> extensions.formatOf(name.replaceFirst(CODEC + "$", "")));
  }

  /** The format whose files start with these bytes. Plugins are loaded only if no other is it. */
  public Optional<Format> ofBytes(byte[] head) {
    String start = new String(head, StandardCharsets.ISO_8859_1);
    Predicate<Format> fits = format -> format.recognizes(start);
    return extensions.atHand(Format.class).stream()
        .filter(fits)
        .findFirst()
        .or(() -> all().stream().filter(fits).findFirst());
  }

  /** Whether a format is text, whose files are compressed whole. */
  public static boolean isText(Format format) {
    return format.readOptions().contains(ReadKeys.ENCODING);
  }

  /** A file's name without its extension, and without a codec's on either side of that. */
  public static String stem(String fileName) {
    return fileName.replaceFirst("(?i)(" + CODEC + ")?\\.[^.]*(" + CODEC + ")?$", "");
  }
}
