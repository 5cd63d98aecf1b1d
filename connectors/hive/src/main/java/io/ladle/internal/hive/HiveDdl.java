package io.ladle.internal.hive;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.FolderDdl;
import io.ladle.api.folder.FolderLayout;
import io.ladle.api.folder.PartitionField;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.Installed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements that make a Hive table of the files that a job writes. */
final class HiveDdl {
  private static final String JSON_LINES = "jsonl";

  /** What Hive, its clients and its reader of Parquet all take in a name, but for spaces. */
  private static final Pattern NAME = Pattern.compile("[^\\p{Cntrl},;{}()=.:'\"\\\\]+");

  /** All that a double keeps, through which Hive reads the numbers of JSON. */
  private static final int JSON_DIGITS = 15;

  private final String name;
  private final Options keys;
  private final Installed installed;
  private final String format;
  private final Map<String, String> marks;
  private final List<PartitionField> partitions;
  private final List<Column> columns;

  HiveDdl(String name, Schema rows, FolderLayout layout, Installed installed) {
    this.name = HiveName.plain(name);
    this.installed = installed;
    keys = layout.keys();
    Format files = installed.named(Format.class, keys.get(HiveKeys.FORMAT)).orElseThrow();
    format = files.name();
    marks = files.readBack(keys);
    Map<String, Column> all = new LinkedHashMap<>();
    Stream.concat(layout.stored().stream(), rows.columns().stream())
        .forEach(column -> all.putIfAbsent(column.name(), column));
    try {
      partitions =
          PartitionField.parse(
              keys.get(HiveKeys.PARTITION_BY), new Schema(List.copyOf(all.values()), List.of()));
    } catch (IllegalArgumentException e) {
      throw new InvalidJobException("$.sink.partitionBy", String.valueOf(e.getMessage()));
    }
    partitions.forEach(field -> all.remove(field.name()));
    columns = List.copyOf(all.values());
  }

  String statements() {
    refuseMisreadings();
    String table = quote(name);
    StringBuilder sql = new StringBuilder("CREATE EXTERNAL TABLE " + table + " ");
    List<String> names = names(format);
    sql.append(
        list(
            IntStream.range(0, names.size())
                .mapToObj(i -> definition(names.get(i), type(columns.get(i))))));
    if (!partitions.isEmpty()) {
      sql.append("\nPARTITIONED BY ")
          .append(
              list(
                  partitions.stream()
                      .map(
                          field -> definition(field.name(), HiveTypes.ofPartition(field.type())))));
    }
    sql.append('\n')
        .append(storage())
        .append("\nLOCATION ")
        .append(literal(keys.get(HiveKeys.PATH)))
        .append(';');
    if (!partitions.isEmpty()) {
      // Otherwise Hive refuses any value that its folder's name escapes.
      sql.append("\nSET hive.msck.path.validation=ignore;\nMSCK REPAIR TABLE ")
          .append(table)
          .append(';');
    }
    return sql.toString();
  }

  /** Refuses the dates at which the sink stops, if the table has a column that could hold one. */
  Optional<FolderDdl.ValueCheck> valueCheck(Schema rows) {
    Map<String, String> types = new HashMap<>();
    columns.forEach(column -> types.put(column.name(), type(column)));
    partitions.forEach(field -> types.put(field.name(), HiveTypes.ofPartition(field.type())));
    HiveDates dates =
        new HiveDates(
            rows,
            Storage.named(format).orElse(Storage.TEXT),
            column ->
                column.type().leaves().stream().anyMatch(HiveDdl::isDated)
                    ? types.getOrDefault(column.name(), "")
                    : "");
    HiveDates.Finding refuse =
        (row, column) -> {
          throw refusal(
              "%s, and column %s has another, such as infinity; make the column a string, or leave those rows out"
                  .formatted(HiveDates.RANGE, Excerpts.quote(rows.column(column).name())));
        };
    return dates.hasColumns()
        ? Optional.of(batch -> dates.findOutOfRange(batch, refuse))
        : Optional.empty();
  }

  /** A job may give text to a stored column of dates, which only its run converts. */
  private static boolean isDated(DataType leaf) {
    return leaf.kind() == Kind.DATE || leaf.kind() == Kind.TIMESTAMP || leaf.kind() == Kind.INSTANT;
  }

  private void refuseMisreadings() {
    for (PartitionField field : partitions) {
      if (!field.name().matches("[A-Za-z0-9]\\w*")) {
        throw refusal(
            "Hive finds no folders named after \"%s\"; rename the column".formatted(field.name()));
      }
    }
    if ("keep".equalsIgnoreCase(String.valueOf(keys.asMap().get("emptyPartition")))) {
      throw refusal("Hive has no partition for the empty string; remove \"emptyPartition\"");
    }
    Optional<String> obstacle = obstacle(format, keys).or(this::obstacleOfMarks);
    if (obstacle.isPresent()) {
      Optional<String> other =
          Stream.of("parquet", "orc")
              .filter(plain -> obstacle(plain, Options.of(Map.of())).isEmpty())
              .findFirst();
      throw refusal(
          obstacle.get()
              + other
                  .map("; write the format %s, with its default keys, to a new folder"::formatted)
                  .orElse("; rename or cast the column, and write parquet"));
    }
  }

  private static InvalidJobException refusal(String message) {
    return new InvalidJobException("--ddl", message + ", or use the sink \"hive\"");
  }

  /** Why Hive would misread the columns in a format, if it would. */
  private Optional<String> obstacle(String in, Options with) {
    Optional<Storage> storage = Storage.named(in);
    if (storage.isEmpty() && !in.equals(JSON_LINES)) {
      return Optional.of(
          in.equals("csv")
              ? "Hive reads CSV as lines of strings, with no NULL and no line break in a value"
              : "Hive cannot read these " + in + " files");
    }
    Set<String> taken = new HashSet<>();
    partitions.forEach(field -> taken.add(field.name().toLowerCase(Locale.ROOT)));
    List<String> names = names(in);
    for (int i = 0; i < names.size(); i++) {
      Column column = columns.get(i);
      String lower = names.get(i).toLowerCase(Locale.ROOT);
      if (!taken.add(lower)
          || !NAME.matcher(lower).matches()
          || (in.equals("parquet") && lower.contains(" "))
          || (in.equals(JSON_LINES) && !lower.matches("\\w+"))
          || (in.equals("avro") && !lower.equals(names.get(i)))) {
        return Optional.of(
            "Hive finds no column named %s in %s".formatted(Excerpts.quote(column.name()), in));
      }
      Optional<String> ofType =
          storage.isPresent()
              ? HiveTypes.obstacle(column.type(), storage.get(), with)
              : obstacleInJson(column.type());
      if (ofType.isPresent()) {
        return Optional.of(
            "column %s is %s, and %s"
                .formatted(Excerpts.quote(column.name()), column.type(), ofType.get()));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> obstacleInJson(DataType type) {
    if (type.isJson()
        || type.kind() == Kind.NUMERIC
        || (type.kind() == Kind.DECIMAL && type.precision() > JSON_DIGITS)) {
      return Optional.of("Hive rounds the numbers of JSON Lines");
    }
    return HiveTypes.obstacle(type, Storage.TEXT, Options.of(Map.of()));
  }

  private Optional<String> obstacleOfMarks() {
    if (!format.equals(Storage.TEXT.format())) {
      return Optional.empty();
    }
    if (TextLayout.mayHoldBreaks(keys)
        && columns.stream().map(Column::type).anyMatch(TextLayout::isFreeText)) {
      return Optional.of(
          "Hive ends a row even at an escaped line break, and \"replaceBreaks\" is not set");
    }
    boolean twoNulls = !Objects.equals(marks.get("null"), marks.get("nullNonString"));
    if (twoNulls
        && columns.stream()
            .anyMatch(
                column ->
                    type(column).equals("string")
                        && !TextLayout.isFreeText(column.type())
                        && column.type().kind() != Kind.UUID)) {
      return Optional.of("Hive has one text for NULL, and \"nullNonString\" is another");
    }
    return TextLayout.obstacle(marks);
  }

  /** Hive finds a field of text by its place, and any other by its name. */
  private List<String> names(String in) {
    List<String> own = columns.stream().map(Column::name).toList();
    return in.equals(Storage.TEXT.format())
        ? PlainNames.of(own)
        : installed.named(Format.class, in).orElseThrow().fieldNames(own);
  }

  private String type(Column column) {
    // Such a column is false, true or any other number, and JSON's timestamps may have offsets.
    boolean spelt =
        keys.get(Option.textList("booleanColumns", "").orElse(List.of())).contains(column.name())
            || (format.equals(JSON_LINES) && column.type().hasTicks());
    return spelt
        ? "string"
        : HiveTypes.of(column.type(), Storage.named(format).orElse(Storage.TEXT));
  }

  private String storage() {
    if (format.equals(JSON_LINES)) {
      return "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'\nSTORED AS TEXTFILE";
    }
    if (!format.equals(Storage.TEXT.format())) {
      return "STORED AS " + format.toUpperCase(Locale.ROOT);
    }
    // Spark passes over the NULL DEFINED AS of ROW FORMAT DELIMITED.
    return "ROW FORMAT SERDE %s\nWITH SERDEPROPERTIES (%s)\nSTORED AS TEXTFILE"
        .formatted(
            literal(Storage.TEXT.serde()),
            TextLayout.ofFiles(marks).settings().entrySet().stream()
                .map(setting -> literal(setting.getKey()) + " = " + literal(setting.getValue()))
                .collect(Collectors.joining(", ")));
  }

  private static String list(Stream<String> definitions) {
    return definitions.collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
  }

  private static String definition(String column, String type) {
    // A struct's field may be named like a keyword.
    String spelt =
        Pattern.compile("(\\w+)(:)?")
            .matcher(type)
            .replaceAll(
                word -> word.group(2) == null ? word.group().toUpperCase(Locale.ROOT) : "`$1`:");
    return quote(column) + " " + spelt;
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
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
