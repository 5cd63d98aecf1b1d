package io.ladle.internal.bench.data;

import java.nio.file.Path;
import java.util.List;

/** How a tool writes rows to files, as the options with which DuckDB reads them back. */
public enum Layout {
  /** RFC 4180 with a header. NULL is an empty field without quotes. */
  CSV("header = true, delim = ',', quote = '\"', escape = '\"', allow_quoted_nulls = false"),
  HEADLESS_CSV("header = false, delim = ',', quote = '\"', escape = '\"'"),
  /** The mysql client's batch output. */
  TABS("header = false, delim = '\t', quote = '', escape = '', nullstr = 'NULL'"),
  /** Sqoop's text, which escapes a quote whether or not the field is enclosed. */
  ESCAPED(
      "header = false, delim = ',', quote = '\"', escape = '\\', nullstr = 'NULL',"
          + " strict_mode = false"),
  /** The values of mysqldump's INSERT statements. */
  MYSQLDUMP(
      "header = false, delim = ',', quote = '''', escape = '\\', nullstr = 'NULL',"
          + " strict_mode = false"),
  /** The values of mydumper's INSERT statements. */
  MYDUMPER("header = false, delim = ',', quote = '\"', escape = '\\', nullstr = 'NULL'"),
  PARQUET(""),
  /** Sqoop's Parquet, where a date or time is a count of milliseconds. */
  PARQUET_WITH_MILLIS("");

  private final String options;

  Layout(String options) {
    this.options = options;
  }

  /** A query for the files' rows, in types that hold any right value and show a wrong one. */
  String select(List<Path> files, Shape shape) {
    String list = files.stream().map(Layout::literal).toList().toString();
    String source =
        options.isEmpty()
            ? "read_parquet(%s, hive_partitioning = false)".formatted(list)
            : "read_csv(%s, auto_detect = false, %s, columns = {%s})"
                .formatted(list, options, shape.list(column -> column.name() + ": 'VARCHAR'"));
    return "SELECT %s FROM %s".formatted(shape.list(c -> value(c) + " AS " + c.name()), source);
  }

  private String value(GeneratedColumn column) {
    return switch (column.kind()) {
      case NUMBER -> column.name() + "::DECIMAL(18, 6)";
      case TIME ->
          this == PARQUET_WITH_MILLIS
              ? "epoch_ms(" + column.name() + ")"
              : column.name() + "::TIMESTAMP";
      case TEXT -> column.name() + "::VARCHAR";
    };
  }

  static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }
}
