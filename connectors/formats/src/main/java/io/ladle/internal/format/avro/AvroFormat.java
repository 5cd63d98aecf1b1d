package io.ladle.internal.format.avro;

import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.BinaryFormat;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RangeReader;
import io.ladle.internal.format.binary.RowSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.avro.file.CodecFactory;

/** Apache Avro's container files. */
public final class AvroFormat extends BinaryFormat {
  private static final Option<Compression> COMPRESSION =
      Compression.option(
          "The codec that compresses each block inside the file.",
          Compression.SNAPPY,
          Compression.DEFLATE,
          Compression.ZSTD,
          Compression.BZIP2,
          Compression.NONE);

  private static final Option<String> RECORD =
      Option.text("recordName", "The full name of the record in the file's Avro schema.")
          .where(
              name -> name.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*"),
              "a name of letters, digits and underscores, with dots between its parts")
          .orElse("ladle.Row");

  public AvroFormat() {
    super("Avro");
  }

  @Override
  public String name() {
    return "avro";
  }

  @Override
  public List<String> fieldNames(List<String> columns) {
    return FieldNames.of(columns);
  }

  @Override
  public String description() {
    return "Apache Avro container files, with logical types";
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(COMPRESSION, RECORD, Carriers.KEY);
  }

  @Override
  public TypeWishes wishes() {
    return TypeWishes.COLUMNAR;
  }

  @Override
  public String suffix(Options options) {
    return ".avro";
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    return new AvroWriter(
        schema, options.get(RECORD), options.get(Carriers.KEY), codec(options), out);
  }

  private static CodecFactory codec(Options options) {
    return switch (options.get(COMPRESSION)) {
      case SNAPPY -> CodecFactory.fromString("snappy");
      case DEFLATE -> CodecFactory.fromString("deflate");
      case ZSTD -> CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL, true);
      case BZIP2 -> CodecFactory.bzip2Codec();
      case NONE -> CodecFactory.nullCodec();
      default -> throw new IllegalStateException("not a choice of the key");
    };
  }

  @Override
  public Optional<FileJoiner> joiner(Options options) {
    return Optional.of(new AvroJoiner(codec(options)));
  }

  @Override
  public Optional<String> magic() {
    return Optional.of("Obj\1");
  }

  @Override
  public List<String> extensions() {
    return List.of(".avro");
  }

  @Override
  protected RowSource rows(MarkedStream in, FileRange range, List<Column> wanted, Options options)
      throws IOException {
    return new AvroRows(in, range);
  }

  @Override
  public Locator locator(FileRange range, Options options) {
    return RangeReader.countingFrom(range);
  }
}
