package io.ladle.internal.format.parquet;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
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
import io.ladle.internal.format.binary.RowSource;
import io.ladle.internal.format.binary.WriterHeap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/** Apache Parquet. */
public final class ParquetFormat extends BinaryFormat {
  private static final Option<Compression> COMPRESSION =
      Compression.option(
          "The codec that compresses each page inside the file.",
          Compression.SNAPPY,
          Compression.ZSTD,
          Compression.GZIP,
          Compression.NONE);
  private static final Option<Long> ROW_GROUP_SIZE =
      Option.size(
          "rowGroupSize",
          "The heap that a task fills before it writes a row group. The default is 1MB"
              + " for each column, but at least 32MB and at most 128MB; in a small heap it is"
              + " less.");
  private static final Option<List<String>> FIELD_IDS =
      Option.textList(
              "fieldIds",
              "Parquet's field ids: a number for each column and each member of a nested one,"
                  + " depth first.")
          .where(
              ids ->
                  ids.stream()
                      .allMatch(
                          id ->
                              id.matches("[0-9]{1,10}") && Long.parseLong(id) <= Integer.MAX_VALUE),
              "whole numbers");

  private static final List<String> INT96_TYPES =
      List.of("timestamp(6)", "timestamp(9)", "instant(6)", "instant(9)");
  private static final Option<String> INT96 =
      Option.text(
              "int96",
              "The type to read INT96 columns as, since they state no zone or precision. The"
                  + " other choices are timestamp(9), instant(6) and instant(9).")
          .where(INT96_TYPES::contains, "one of " + String.join(", ", INT96_TYPES))
          .orElse(INT96_TYPES.get(0));

  public ParquetFormat() {
    super("Parquet");
  }

  @Override
  public String name() {
    return "parquet";
  }

  @Override
  public String description() {
    return "Apache Parquet, with logical types and statistics";
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(COMPRESSION, ROW_GROUP_SIZE, Carriers.KEY, FIELD_IDS);
  }

  @Override
  public TypeWishes wishes() {
    return TypeWishes.COLUMNAR;
  }

  @Override
  public String suffix(Options options) {
    Compression codec = options.get(COMPRESSION);
    // As Spark names them.
    return (codec == Compression.ZSTD ? ".zstd" : codec.suffix()) + ".parquet";
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    long budget = options.find(ROW_GROUP_SIZE).orElseGet(() -> WriterHeap.forColumnsOf(schema));
    List<Integer> ids =
        options.find(FIELD_IDS).orElse(List.of()).stream().map(Integer::valueOf).toList();
    return new ParquetWriter(
        schema, options.get(Carriers.KEY), ids, options.get(COMPRESSION), budget, out);
  }

  @Override
  public Optional<FileJoiner> joiner(Options options) {
    return Optional.of(new ParquetJoiner());
  }

  @Override
  public Optional<String> magic() {
    return Optional.of(ParquetWriter.MAGIC);
  }

  @Override
  public List<String> extensions() {
    return List.of(".parquet", ".parq");
  }

  @Override
  public List<Option<?>> readOptions() {
    return List.of(INT96);
  }

  @Override
  protected RowSource rows(MarkedStream in, FileRange range, List<Column> wanted, Options options)
      throws IOException {
    return new ParquetRows(in, range, new ReadTypes(DataType.parse(options.get(INT96))));
  }
}
