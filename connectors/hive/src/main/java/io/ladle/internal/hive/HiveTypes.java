package io.ladle.internal.hive;

import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.option.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Hive's types for Ladle's, for the sink and for {@code --ddl hive}, and Ladle's for Hive's. */
final class HiveTypes {
  private static final Map<String, String> IN_LADLE =
      Map.ofEntries(
          Map.entry("tinyint", "int8"),
          Map.entry("smallint", "int16"),
          Map.entry("int", "int32"),
          Map.entry("integer", "int32"),
          Map.entry("bigint", "int64"),
          Map.entry("float", "float32"),
          Map.entry("double", "float64"),
          Map.entry("varchar", "string"),
          Map.entry("char", "string"),
          Map.entry("array", "list"));

  private static final Set<String> ALIKE =
      Set.of("boolean", "decimal", "string", "binary", "date", "timestamp", "map", "struct");

  /** A word that is no field's name. */
  private static final Pattern TYPE_WORD = Pattern.compile("(?<![\\w`])[a-z]\\w*+(?![:`])");

  private static final long MICROS = 1_000_000;

  private HiveTypes() {}

  /** The type as which Hive finds a column's values in files. */
  static String of(DataType type, Storage storage) {
    List<DataType.Member> parts = type.members();
    if (storage == Storage.TEXT && (type.isNested() || type.kind() == Kind.DURATION)) {
      return "string";
    }
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT8 -> storage == Storage.AVRO ? "int" : "tinyint";
      case INT16 -> storage == Storage.AVRO ? "int" : "smallint";
      case INT32 -> "int";
      case INT64, DURATION -> "bigint";
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case DECIMAL -> "decimal(" + type.precision() + "," + type.scale() + ")";
      case BINARY -> "binary";
      case DATE -> "date";
      case TIMESTAMP, INSTANT -> isTimestamp(type, storage) ? "timestamp" : "string";
      case NUMERIC, STRING, BITS, TIME, UUID, JSON -> "string";
      case LIST -> "array<" + of(parts.get(0).type(), storage) + ">";
      case MAP ->
          "map<%s,%s>"
              .formatted(
                  storage == Storage.AVRO ? "string" : of(parts.get(0).type(), storage),
                  of(parts.get(1).type(), storage));
      case STRUCT ->
          parts.stream()
              .map(field -> field.name().toLowerCase(Locale.ROOT) + ":" + of(field.type(), storage))
              .collect(Collectors.joining(",", "struct<", ">"));
    };
  }

  /** Whether files hold a type's values as timestamps, and not as their text. */
  static boolean isTimestamp(DataType type, Storage storage) {
    return (type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT)
        && (type.ticksPerSecond() == MICROS || storage == Storage.TEXT || storage == Storage.ORC);
  }

  /** The type as which Hive reads the text of a column's values in the names of folders. */
  static String ofPartition(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, INT8, INT16, INT32, INT64, DECIMAL, DATE, TIMESTAMP -> of(type, Storage.TEXT);
      default -> "string";
    };
  }

  /**
   * Why Hive would not read a type's values from such files, as a clause, if it would not.
   *
   * @param keys those with which the files are written
   */
  static Optional<String> obstacle(DataType type, Storage storage, Options keys) {
    if (storage == Storage.TEXT) {
      return Optional.of("Hive does not read bytes as Ladle spells them in text")
          .filter(why -> type.kind() == Kind.BINARY);
    }
    boolean moment = type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT;
    boolean allTypes = "all".equalsIgnoreCase(String.valueOf(keys.asMap().get("logicalTypes")));
    if (storage == Storage.AVRO && moment && (allTypes || isTimestamp(type, storage))) {
      return Optional.of("Hive reads all of Avro's timestamps as milliseconds");
    }
    if (allTypes
        && (type.kind() == Kind.TIME
            || (type.kind() == Kind.UUID && storage == Storage.PARQUET)
            || (moment && !isTimestamp(type, storage)))) {
      return Optional.of("Hive does not know the logical type that these files have for it");
    }
    if (moment && "spark".equalsIgnoreCase(String.valueOf(keys.asMap().get("timestamps")))) {
      return Optional.of("Hive does not read the timestamps that ORC has for Spark");
    }
    List<String> fields = type.members().stream().map(DataType.Member::name).toList();
    if (fields.stream()
            .filter(name -> name.matches(storage == Storage.AVRO ? "[a-z_][a-z0-9_]*" : "\\w+"))
            .map(HiveName::plain)
            .distinct()
            .count()
        < fields.size()) {
      return Optional.of("Hive finds no fields of such names in a struct");
    }
    return type.members().stream()
        .flatMap(part -> obstacle(part.type(), storage, keys).stream())
        .findFirst();
  }

  /** One of Hive's types as the metastore spells it. */
  static String normal(String type) {
    return type.toLowerCase(Locale.ROOT)
        .replaceAll("\\s*([(),<>:])\\s*", "$1")
        .strip()
        .replaceAll("\\binteger\\b(?!:)", "int")
        .replaceAll("\\bdecimal\\b(?![(:])", "decimal(10)")
        .replaceAll("\\bdecimal\\(([0-9]+)\\)", "decimal($1,0)");
  }

  /** The type that holds the values of one of Hive's, if Ladle has one. */
  static Optional<DataType> parse(String type) {
    String normal = normal(type);
    if (!TYPE_WORD
        .matcher(normal)
        .results()
        .allMatch(word -> IN_LADLE.containsKey(word.group()) || ALIKE.contains(word.group()))) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          DataType.parse(
              TYPE_WORD
                  .matcher(normal)
                  .replaceAll(word -> IN_LADLE.getOrDefault(word.group(), word.group()))));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** A table's columns, and then the new ones to which a job gives Hive's types. */
  static List<Column> settled(List<Column> stored, Map<String, String> chosen) {
    List<Column> columns = new ArrayList<>(stored);
    chosen.forEach(
        (name, type) ->
            parse(type)
                .filter(it -> stored.stream().noneMatch(old -> ColumnNames.alike(old.name(), name)))
                .ifPresent(it -> columns.add(new Column(name, it))));
    return columns;
  }

  /** Whether a column of one of Hive's types reads what files hold as another. */
  static boolean reads(String declared, String held, Storage storage) {
    String plain =
        storage == Storage.AVRO
            ? declared
            : declared.replaceAll("\\b(var)?char\\([0-9]+\\)", "string");
    return plain.equals(held)
        || (storage == Storage.TEXT && plain.equals("string") && !held.equals("binary"));
  }
}
