package io.ladle.api.format;

import io.ladle.api.option.Option;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** How a file is compressed: whole, or in the blocks or pages of its format. */
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  ZSTD(".zst"),
  BZIP2(".bz2"),
  DEFLATE(".deflate"),
  SNAPPY(".snappy");

  /** The key of a sink. */
  public static final Option<Compression> OPTION =
      Option.choice("compression", "The codec that compresses each whole file.", Compression.class)
          .orElse(NONE);

  private final String suffix;

  Compression(String suffix) {
    this.suffix = suffix;
  }

  /** The key of a format that compresses inside its files. The first codec is the default. */
  public static Option<Compression> option(String help, Compression... codecs) {
    return Option.choice(OPTION.name(), help, List.of(codecs)).orElse(codecs[0]);
  }

  /** The end of the name of a file that is compressed whole. */
  public String suffix() {
    return suffix;
  }

  /** The compression that a file's name shows. */
  public static Compression of(InputFile file) {
    return ofName(file.name());
  }

  /** The compression that a name shows. */
  public static Compression ofName(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(value -> value != NONE && name.endsWith(value.suffix))
        .findFirst()
        .orElse(NONE);
  }
}
