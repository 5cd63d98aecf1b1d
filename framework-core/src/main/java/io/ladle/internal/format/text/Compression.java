package io.ladle.internal.format.text;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Option;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * How a whole text file is compressed. The codecs are Hadoop's, but for zstd, where Hadoop needs
 * its native library and zstd-jni writes the same frames. Its readers of bzip2 and snappy are not
 * used either: they can take a file that is cut short for a whole one.
 */
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  ZSTD(".zst"),
  BZIP2(".bz2"),
  DEFLATE(".deflate"),
  SNAPPY(".snappy");

  /** The key of a sink. */
  public static final Option<Compression> OPTION =
      Option.choice("compression", "How each file is compressed.", Compression.class).orElse(NONE);

  private final String suffix;

  Compression(String suffix) {
    this.suffix = suffix;
  }

  public String suffix() {
    return suffix;
  }

  /** About the most bytes that the codec writes only when it is closed. */
  int keeps() {
    return switch (this) {
      case NONE -> 0;
      case ZSTD -> 64;
      case GZIP, DEFLATE -> 128 << 10;
      case SNAPPY -> 256 << 10;
      case BZIP2 -> 900_000;
    };
  }

  /** The compression that a file's name shows. */
  public static Compression of(InputFile file) {
    String name = file.name().toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(value -> value != NONE && name.endsWith(value.suffix))
        .findFirst()
        .orElse(NONE);
  }

  OutputStream compress(OutputStream out) throws IOException {
    return switch (this) {
      case NONE -> out;
      case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
      default -> codec().createOutputStream(out);
    };
  }

  InputStream decompress(InputStream in) throws IOException {
    return switch (this) {
      case NONE -> in;
      case ZSTD -> new ZstdInputStreamNoFinalizer(in);
      case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(in), true);
      case SNAPPY -> new SnappyBlocks(in);
      default -> codec().createInputStream(in);
    };
  }

  private CompressionCodec codec() {
    Configuration configuration = new Configuration(false);
    configuration.setInt("io.file.buffer.size", 64 << 10);
    Class<? extends CompressionCodec> type =
        switch (this) {
          case GZIP -> GzipCodec.class;
          case BZIP2 -> BZip2Codec.class;
          case SNAPPY -> SnappyCodec.class;
          default -> DefaultCodec.class;
        };
    return ReflectionUtils.newInstance(type, configuration);
  }
}
