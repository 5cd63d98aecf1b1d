package io.ladle.internal.format.orc;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.ValueLimit;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.BinaryFormat;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RowSource;
import io.ladle.internal.format.binary.WriterHeap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Apache ORC. It names no class of that library, which other jobs then need not load. */
public final class OrcFormat extends BinaryFormat {
  /** How timestamps and instants are stored. Hive and Spark have no exact types in common. */
  enum Timestamps {
    /** Both as TIMESTAMP, an instant in UTC. Spark takes them to be in its JVM's zone. */
    PORTABLE,
    /** As Spark's TIMESTAMP_NTZ, a number to others, and as ORC's instant, which Hive refuses. */
    SPARK
  }

  private static final Option<Compression> COMPRESSION =
      Compression.option(
          "The codec that compresses each stream inside the file.",
          Compression.SNAPPY,
          Compression.ZSTD,
          Compression.DEFLATE,
          Compression.NONE);
  private static final Option<Long> STRIPE_SIZE =
      Option.size(
          "stripeSize",
          "The heap that a task fills before it writes a stripe. The default is 1MB for"
              + " each column, but at least 32MB and at most 128MB; in a small heap it is less,"
              + " down to 32KB a column.");
  private static final Option<Timestamps> TIMESTAMPS =
      Option.choice(
              "timestamps",
              "With spark, timestamps and instants get types that Spark reads right in any"
                  + " time zone, but Hive cannot read. An append keeps the choice of the stored"
                  + " files.",
              Timestamps.class)
          .orElse(Timestamps.PORTABLE);
  private static final Option<Boolean> NANOSECONDS =
      Option.flag(
              "nanoseconds",
              "Whether other programs' timestamps are read with nine digits after the point,"
                  + " and not six. A value that does not fit is a bad row.")
          .orElse(false);

  /** With less for each column, the library's buffers alone would end a stripe at every batch. */
  private static final long LEAST_COLUMN = 32 << 10;

  public OrcFormat() {
    super("ORC");
  }

  @Override
  public String name() {
    return "orc";
  }

  @Override
  public String description() {
    return "Apache ORC, with row indexes and statistics";
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(COMPRESSION, STRIPE_SIZE, TIMESTAMPS);
  }

  @Override
  public Optional<ValueLimit> limit(DataType type, Options options) {
    return OrcLimits.of(type, options.get(TIMESTAMPS));
  }

  @Override
  public TypeWishes wishes() {
    return TypeWishes.COLUMNAR;
  }

  @Override
  public Map<String, String> toMatch(InputFile stored, Schema schema) throws IOException {
    return OrcInput.timestamps(stored)
        .map(shown -> Map.of(TIMESTAMPS.name(), Option.spelling(shown)))
        .orElse(Map.of());
  }

  @Override
  public String suffix(Options options) {
    // As Spark names them.
    return switch (options.get(COMPRESSION)) {
      case SNAPPY -> ".snappy.orc";
      case ZSTD -> ".zstd.orc";
      case DEFLATE -> ".zlib.orc";
      default -> ".orc";
    };
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    long budget = options.find(STRIPE_SIZE).orElseGet(() -> defaultStripe(schema));
    return new OrcWriter(schema, options.get(TIMESTAMPS), options.get(COMPRESSION), budget, out);
  }

  private static long defaultStripe(Schema schema) {
    return Math.max(WriterHeap.forColumnsOf(schema), schema.size() * LEAST_COLUMN);
  }

  @Override
  public Optional<FileJoiner> joiner(Options options) {
    return Optional.of(new OrcJoiner());
  }

  @Override
  public List<String> fieldNames(List<String> columns) {
    return columns.stream().map(OrcFormat::fieldName).toList();
  }

  /** The library cannot read a file with an empty name in it. */
  static String fieldName(String name) {
    return name.isEmpty() ? "_unnamed" : name;
  }

  @Override
  public Optional<String> magic() {
    return Optional.of("ORC");
  }

  /** Text may start with those letters too, as "ORCID" does, but has no control characters. */
  @Override
  public boolean recognizes(String head) {
    return super.recognizes(head)
        && head.chars().anyMatch(next -> next < ' ' && !Character.isWhitespace(next));
  }

  @Override
  public List<String> extensions() {
    return List.of(".orc");
  }

  @Override
  public List<Option<?>> readOptions() {
    return List.of(NANOSECONDS);
  }

  @Override
  protected RowSource rows(MarkedStream in, FileRange range, List<Column> wanted, Options options)
      throws IOException {
    return new OrcRows(in, range, options.get(NANOSECONDS) ? 9 : 6);
  }
}
