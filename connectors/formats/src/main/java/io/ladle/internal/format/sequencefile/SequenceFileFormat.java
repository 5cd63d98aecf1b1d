package io.ladle.internal.format.sequencefile;

import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.SqlMillis;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.BinaryFormat;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RangeReader;
import io.ladle.internal.format.binary.RowSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.SnappyCodec;

/** Hadoop's SequenceFiles. */
public final class SequenceFileFormat extends BinaryFormat {
  private static final Option<Compression> COMPRESSION =
      Compression.option(
          "The codec that compresses each block inside the file.",
          Compression.SNAPPY,
          Compression.DEFLATE,
          Compression.GZIP,
          Compression.BZIP2,
          Compression.NONE);

  private static final Option<String> RECORD_CLASS =
      Option.text(
              "recordClass",
              "The name of the class that Sqoop generated for the table. If it is set, the"
                  + " files hold Sqoop's records.")
          .where(name -> !name.isBlank(), "a class's name");

  public SequenceFileFormat() {
    super("a SequenceFile");
  }

  @Override
  public String name() {
    return "sequencefile";
  }

  @Override
  public String description() {
    return "Hadoop SequenceFiles, with each row as a MapWritable";
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(COMPRESSION, RECORD_CLASS, SqlMillis.ZONE, RecordLayout.LOBS);
  }

  @Override
  public List<Option<?>> readOptions() {
    return List.of(SqlMillis.ZONE, RecordLayout.LOBS);
  }

  @Override
  public Map<String, String> readBack(Options written) {
    return written.has(RECORD_CLASS)
        ? Map.of(SqlMillis.ZONE.name(), written.get(SqlMillis.ZONE))
        : Map.of();
  }

  @Override
  public String suffix(Options options) {
    return options.has(RECORD_CLASS) ? "" : ".seq";
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    CompressionCodec codec =
        switch (options.get(COMPRESSION)) {
          case SNAPPY -> new SnappyCodec();
          case DEFLATE -> new DefaultCodec();
          case GZIP -> new GzipCodec();
          case BZIP2 -> new BZip2Codec();
          case NONE -> null;
          default -> throw new IllegalStateException("not a choice of the key");
        };
    return options.has(RECORD_CLASS)
        ? new RecordWriter(schema, options.get(RECORD_CLASS), options, codec, out, context)
        : new SequenceWriter(schema, codec, out);
  }

  @Override
  public Optional<String> magic() {
    return Optional.of("SEQ\6");
  }

  @Override
  public List<String> extensions() {
    return List.of(".seq", ".sequencefile");
  }

  @Override
  protected RowSource rows(MarkedStream in, FileRange range, List<Column> wanted, Options options)
      throws IOException {
    return new SequenceRows(in, range, wanted, options);
  }

  @Override
  protected FileRange head(InputFile file) {
    return FileRange.of(file);
  }

  @Override
  public Locator locator(FileRange range, Options options) {
    return RangeReader.countingFrom(range);
  }
}
