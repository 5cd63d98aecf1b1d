package io.ladle.api.dialect;

import io.ladle.api.data.Batch;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.Optional;

/** Which of Ladle's types each of a database's becomes, and how its values are read. */
public interface TypeMapping {
  /** The source's limit for one value. A mapping may select just enough of one to pass it. */
  Option<Long> MAX_VALUE_SIZE =
      Option.size("maxValueSize", "The largest single value; a larger one fails the job")
          .where(size -> size <= 1L << 30, "at most 1GB")
          .orElse(Batch.DEFAULT_MAX_VALUE_SIZE);

  /**
   * The mapping that keeps every value of a column exactly: the closest type, or else {@link
   * #asText}. It depends on the column's declaration alone, never on its values.
   *
   * @param options the source's keys, which include the dialect's own
   * @return nothing if the column cannot be read at all, which stops the job before it starts
   */
  Optional<ColumnMapping> map(SqlColumn column, Options options);

  /**
   * The mapping that reads a column as a string of the database's own text, which loads back
   * unchanged. It serves {@code types}, for values that the closest type cannot hold.
   */
  Optional<ColumnMapping> asText(SqlColumn column, Options options);

  /** The mapping that reads a column as JSON, if its text is none but the database can make it. */
  default Optional<ColumnMapping> asJson(SqlColumn column, Options options) {
    return Optional.empty();
  }

  /** How a column is read as lists, if it is one of arrays. */
  default Optional<ArrayMapping> asList(SqlColumn column, Options options) {
    return Optional.empty();
  }

  /**
   * Whether {@code MIN}, {@code MAX} and {@code ROUND} are exact for numbers of no precision, so
   * that a job can ask which decimal holds them.
   */
  default boolean measuresNumbers() {
    return false;
  }

  /**
   * For a column of text, the mapping that gives its bytes as they are stored, for a job that names
   * their true encoding. It has the column's usual type, but neither its reader nor the bulk reader
   * may convert or check the bytes.
   */
  default Optional<ColumnMapping> asStored(SqlColumn column, Options options) {
    return Optional.empty();
  }

  /** Whether reading a column can give NULL: by default, if the column allows it. */
  default boolean isNullable(SqlColumn column, Options options) {
    return column.nullable();
  }
}
