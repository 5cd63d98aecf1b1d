package io.ladle.api.format;

import io.ladle.api.Pluggable;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file format. Its keys stand beside the file connector's own in a job. */
public interface Format extends Pluggable {
  /** The keys that it takes in a sink, {@code compression} among them. */
  List<Option<?>> writeOptions();

  /** Reports the faults in a sink's keys that no single declaration can show. */
  default void checkWrite(Options options, Problems problems) {}

  /** How the names of files written with these options end, such as {@code .csv.gz}. */
  String suffix(Options options);

  /** Starts a file. The caller owns the stream, and closes it after the writer. */
  FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException;

  /**
   * The limit of a column, if files with these options cannot hold every value of its type. A row
   * beyond it is a bad row, which no writer is given.
   */
  default Optional<ValueLimit> limit(DataType type, Options options) {
    return Optional.empty();
  }

  /** An encoding in which a writer with these options also takes whole rows. */
  default Optional<RowEncoding> encoding(Options options) {
    return Optional.empty();
  }

  /** How files written with these options are joined. With none, one task writes a single file. */
  default Optional<FileJoiner> joiner(Options options) {
    return Optional.empty();
  }

  /** The values of {@link #writeOptions} that a name in lower case implies, besides its codec. */
  default Map<String, String> impliedBy(String fileName) {
    return Map.of();
  }

  /** The bytes, as ISO 8859-1, with which each of its files starts, if there are any. */
  default Optional<String> magic() {
    return Optional.empty();
  }

  /** Whether a file is of this format, by its first 64 bytes or more, as ISO 8859-1. */
  default boolean recognizes(String head) {
    return magic().filter(head::startsWith).isPresent();
  }

  /** How the names of its files end, in lower case and before any codec's, such as {@code .csv}. */
  List<String> extensions();

  /** The keys that it takes in a source. */
  default List<Option<?>> readOptions() {
    return List.of();
  }

  /**
   * The values of {@link #readOptions} that read back what is written with these options. They are
   * stored beside the files, so that no job repeats them.
   */
  default Map<String, String> readBack(Options written) {
    return Map.of();
  }

  /**
   * The values of {@link #writeOptions} with which new files have the types of a stored one, beside
   * which they will lie. They go before a job's own.
   */
  default Map<String, String> toMatch(InputFile stored, Schema schema) throws IOException {
    return Map.of();
  }

  /** Which types its files should have, where a source can choose. */
  default TypeWishes wishes() {
    return TypeWishes.NONE;
  }

  /** What the files call these columns, where the format does not allow every name. */
  default List<String> fieldNames(List<String> columns) {
    return columns;
  }

  /** Reports the faults in a source's keys that no single declaration can show. */
  default void checkRead(Options options, Problems problems) {}

  /**
   * On the client: the columns of a file. Types never come from a sample of values.
   *
   * @param known columns from which data with no types or no names takes them, or none
   * @throws io.ladle.api.LadleException if the file is not of this format; the caller names the
   *     file
   */
  Schema schema(InputFile file, Options options, List<Column> known) throws IOException;

  /**
   * On the client, for {@code "types": "infer"}: the columns, with types that hold every value of
   * every file exactly. Any new ones come last. By default, the files' own types stay.
   *
   * @throws io.ladle.api.LadleException that names the file, if a value has two readings
   */
  default Schema infer(Untyped input) throws IOException {
    return input.schema();
  }

  /**
   * Whether parts of a file can be read apart. It is asked only of files that are worth cutting.
   */
  boolean isSplittable(InputFile file, Options options) throws IOException;

  /**
   * In a task: reads the rows that belong to a range. However a splittable file is cut, each row
   * belongs to exactly one range, and a range may have none.
   *
   * <p>The reader sets every row's {@linkplain io.ladle.api.data.Batch#position position}, rising
   * and below 2<sup>44</sup>, and hands bad rows to the context. For a damaged file it throws a
   * {@link io.ladle.api.LadleException}, to which the caller adds the file's name.
   *
   * @param schema the job's columns. A file that has types of its own may be read with its own
   *     schema instead: the caller then matches columns by name, and converts each value exactly.
   * @param maxValueSize the limit to give to the batch
   */
  BatchReader read(
      FileRange range, Schema schema, Options options, long maxValueSize, TaskContext context)
      throws IOException;

  /**
   * Turns the positions of a range's rows into words such as "line 12", to which the caller adds
   * the file's name. By default a position is the row's number in its file, from 1.
   */
  default Locator locator(FileRange range, Options options) {
    return position -> "row " + position;
  }
}
