package io.ladle.internal.cli.view;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Compression;
import io.ladle.api.format.Format;
import io.ladle.api.job.PlanReport.TableSummary;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.Installed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The Hive table over the files that a job writes. */
public final class HiveTable {
  private final String name;
  private final Schema schema;
  private final Format files;
  private final String format;
  private final Map<String, String> marks;
  private final Options sink;
  private final String location;
  private final List<String> warnings = new ArrayList<>();

  public HiveTable(TableSummary table, Installed extensions, Configuration hadoop)
      throws IOException {
    name = table.name();
    schema = table.sinkSchema();
    sink = table.sinkOptions();
    files =
        extensions
            .named(Format.class, sink.get(Option.text("format", "").orElse("parquet")))
            .orElseThrow();
    format = files.name();
    marks = files.readBack(sink);
    Path path = new Path(sink.get(Option.text("path", "")));
    FileSystem fs = path.getFileSystem(hadoop);
    location = fs.makeQualified(path).toString();
    String last = path.getName().toLowerCase(Locale.ROOT);
    Optional<Format> shown =
        sink.asMap().containsKey("format")
            ? Optional.empty()
            : extensions.formatOf(
                last.substring(0, last.length() - Compression.ofName(last).suffix().length()));
    boolean parquetFolder =
        shown.filter(named -> named.name().equals(format)).isPresent()
            && (sink.asMap().containsKey("partitionBy")
                || (fs.exists(path) && fs.getFileStatus(path).isDirectory()));
    if (path.toString().equals("-")
        || sink.get(Option.flag("single", "").orElse(false))
        || (shown.isPresent() && !parquetFolder)) {
      throw new InvalidJobException(
          "--ddl",
          "Hive reads a folder; give the sink one as its \"path\", a \"format\", and no \"single\"");
    }
    if (marks.containsKey("spreadsheet")) {
      warnings.add(
          "Hive keeps the apostrophes that \"spreadsheet\" puts before text like a formula");
    }
  }

  public String ddl() {
    List<String> partitionBy = sink.find(Option.textList("partitionBy", "")).orElse(List.of());
    List<Column> partitions =
        partitionBy.stream()
            .flatMap(
                wanted ->
                    schema.columns().stream()
                        .filter(column -> column.name().equalsIgnoreCase(wanted))
                        .limit(1))
            .toList();
    List<Column> stored =
        schema.columns().stream().filter(column -> !partitions.contains(column)).toList();
    List<String> fields = stored.stream().map(Column::name).toList();
    String table = quote(name.replaceAll("\\W", "_"));
    return "CREATE EXTERNAL TABLE "
        + table
        + " "
        // Hive finds a field by its name, and Avro's differ from odd names of columns.
        + columns(stored, files.fieldNames(fields))
        + (partitions.isEmpty()
            ? ""
            : "\nPARTITIONED BY "
                + columns(partitions, partitions.stream().map(Column::name).toList()))
        + "\n"
        + storage()
        + "\nLOCATION "
        + literal(location)
        + (format.equals("csv") && !"false".equals(marks.get("header"))
            ? "\nTBLPROPERTIES ('skip.header.line.count' = '1');"
            : ";")
        + (partitions.isEmpty() ? "" : "\nMSCK REPAIR TABLE " + table + ";");
  }

  /** What Hive will not read as Ladle wrote it. It is known once {@link #ddl} has been called. */
  public List<String> warnings() {
    return warnings;
  }

  private String columns(List<Column> columns, List<String> names) {
    StringBuilder list = new StringBuilder("(\n");
    for (int i = 0; i < columns.size(); i++) {
      list.append("  ").append(quote(names.get(i))).append(' ').append(type(columns.get(i)));
      list.append(i + 1 < columns.size() ? "," : "").append(closing(names.get(i))).append('\n');
    }
    return list.append(')').toString();
  }

  /**
   * A comment that closes the quote which a name leaves open. Hive's clients look for the end of a
   * statement outside quotes, and the older ones know no backticks.
   */
  private static String closing(String name) {
    char open = 0;
    boolean escaped = false;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!escaped && (c == '\'' || c == '"') && (open == 0 || open == c)) {
        open = open == 0 ? c : 0;
      }
      escaped = !escaped && c == '\\';
    }
    return open == 0 ? "" : " -- " + open;
  }

  private String type(Column column) {
    DataType type = column.type();
    boolean binary = format.equals("parquet") || format.equals("avro");
    if (format.equals("csv")) {
      return "STRING";
    }
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT8, INT16, INT32 ->
          sink.find(Option.textList("booleanColumns", "")).orElse(List.of()).contains(column.name())
              ? "BOOLEAN"
              : "INT";
      case INT64 -> "BIGINT";
      case FLOAT32 -> "FLOAT";
      case FLOAT64 -> "DOUBLE";
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case DATE -> "DATE";
      case TIMESTAMP, INSTANT -> binary || format.equals("text") ? "TIMESTAMP" : "STRING";
      case TIME, DURATION -> binary ? "BIGINT" : "STRING";
      case BINARY -> binary ? "BINARY" : "STRING";
      case UUID -> format.equals("parquet") ? "BINARY" : "STRING";
      case NUMERIC, STRING, BITS, JSON, LIST, MAP, STRUCT -> "STRING";
    };
  }

  private String storage() {
    return switch (format) {
      case "parquet" -> "STORED AS PARQUET";
      case "avro" -> "STORED AS AVRO";
      case "jsonl" ->
          "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'\nSTORED AS TEXTFILE";
      case "csv" -> {
        warnings.add(
            "Hive reads CSV as strings, line by line: NULL becomes the empty string, and a value with a line break is misread");
        yield "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'\nWITH SERDEPROPERTIES ('separatorChar' = %s, 'quoteChar' = %s)\nSTORED AS TEXTFILE"
            .formatted(mark("delimiter"), mark("quote"));
      }
      case "text" -> {
        if (!marks.getOrDefault("quote", "").isEmpty()
            || !Objects.equals(marks.get("null"), marks.get("nullNonString"))) {
          warnings.add("Hive's delimited text has no quotes, and one text for NULL");
        }
        yield "ROW FORMAT DELIMITED FIELDS TERMINATED BY "
            + mark("delimiter")
            + (marks.getOrDefault("escape", "").isEmpty() ? "" : " ESCAPED BY " + mark("escape"))
            + " LINES TERMINATED BY "
            + mark("terminator")
            + " NULL DEFINED AS "
            + mark("null")
            + "\nSTORED AS TEXTFILE";
      }
      default ->
          throw new InvalidJobException(
              "--ddl",
              "Hive cannot read these " + format + " files; use parquet, avro, jsonl, csv or text");
    };
  }

  private String mark(String key) {
    return literal(marks.getOrDefault(key, ""));
  }

  /**
   * Hive's clients cut scripts at semicolons, even in backticks, unless a backslash comes first.
   */
  private static String quote(String name) {
    return "`" + name.replace("`", "``").replace(";", "\\;") + "`";
  }

  /**
   * Hive's clients cut scripts at semicolons, and fill in variables, so those marks are escaped
   * too.
   */
  private static String literal(String text) {
    return text.codePoints()
        .mapToObj(
            c ->
                c < ' ' || c == ';' || c == '$'
                    ? "\\%03o".formatted(c)
                    : (c == '\'' || c == '\\' ? "\\" : "") + Character.toString(c))
        .collect(Collectors.joining("", "'", "'"));
  }
}
