package io.ladle.internal.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Suggestions;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.SourceVersion;

/** Sqoop's names and types for columns. */
final class Names {
  private Names() {}

  /** The name of a field or class, as Sqoop makes it from a column's or a table's. */
  static String identifier(String name) {
    String plain = name.replaceAll("\\s", "").replaceAll("[^A-Za-z0-9_]", "_");
    return plain.matches("[A-Za-z].*") && !SourceVersion.isKeyword(plain) ? plain : "_" + plain;
  }

  /** What follows {@code get_} for each column in Sqoop's class, and a number where two agree. */
  static List<String> members(Schema schema) {
    List<String> members = new ArrayList<>();
    for (String name : schema.names()) {
      String plain = name.replaceAll("\\s", "").replaceAll("[^\\p{L}\\p{Nd}_$]", "_");
      boolean marked =
          name.startsWith("_")
              || plain.matches("\\p{Nd}.*|Text|PROTOCOL_VERSION")
              || SourceVersion.isKeyword(plain);
      String base = marked ? "_" + plain : plain;
      String member = base;
      for (int n = 2; members.contains(member); n++) {
        member = base + "_" + n;
      }
      members.add(member);
    }
    return members;
  }

  static String className(Arguments arguments) {
    String own = arguments.find("table").map(Names::identifier).orElse("QueryResult");
    return arguments
        .find("class-name")
        .orElse(arguments.find("package-name").map(name -> name + ".").orElse("") + own);
  }

  /** The column that a flag names, with or without its table and quotes, in any letter case. */
  static Optional<Column> find(Schema schema, String written) {
    String bare = written.strip().replaceFirst("^\\w+\\.", "").replaceAll("^[\"`]|[\"`]$", "");
    return schema.columns().stream()
        .filter(column -> column.name().equals(written) || column.name().equalsIgnoreCase(bare))
        .min(Comparator.comparing(column -> !column.name().equals(bare)));
  }

  static Column require(Schema schema, String flag, String written) {
    return find(schema, written)
        .orElseThrow(
            () ->
                new InvalidJobException(
                    "--" + flag,
                    "there is no column \""
                        + written
                        + "\"; "
                        + Suggestions.advice(written, schema.names(), "columns")));
  }

  /** The columns that Sqoop held as large objects. */
  static List<String> lobs(Schema schema) {
    return schema.columns().stream()
        .filter(
            column ->
                column.origin() != null
                    && column.origin().typeName().matches("(?i)(medium|long)?blob|n?clob|long raw"))
        .map(Column::name)
        .toList();
  }

  /** The key {@code types} for {@code --map-column-java}. */
  static Map<String, String> mappedTypes(Arguments arguments) {
    Map<String, String> types = new LinkedHashMap<>();
    for (String pair : arguments.names("map-column-java").orElse(List.of())) {
      int equals = pair.lastIndexOf('=');
      String type =
          switch (pair.substring(equals + 1).strip().replaceFirst("^java\\.\\w+\\.", "")) {
            case "String" -> "string";
            case "Integer" -> "int32";
            case "Long" -> "int64";
            case "Float" -> "float32";
            case "Double" -> "float64";
            case "Boolean" -> "boolean";
            case "BigDecimal" -> "numeric";
            case "Date" -> "date";
            case "Time" -> "time(6)";
            case "Timestamp" -> "timestamp(6)";
            default -> "";
          };
      if (equals < 1 || type.isEmpty()) {
        throw new InvalidJobException(
            "--map-column-java",
            "expected column=Type, with String, Integer, Long, Float, Double, Boolean, or a class of java.sql or java.math");
      }
      String name = pair.substring(0, equals).strip();
      // A percent sign that begins no escape is part of the name.
      types.put(URLDecoder.decode(name.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8), type);
    }
    return types;
  }
}
