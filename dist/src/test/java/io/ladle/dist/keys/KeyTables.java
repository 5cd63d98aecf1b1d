package io.ladle.dist.keys;

import static java.util.stream.Collectors.joining;

import io.ladle.Installation;
import io.ladle.Ladle;
import io.ladle.api.Pluggable;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.plugin.Installed;
import io.ladle.api.transform.Transform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the manual's tables of keys from the keys' declarations. {@code scripts/generate-docs}
 * runs this file by itself, so it uses no other class of the tests.
 */
final class KeyTables {
  private static final Pattern PLACE =
      Pattern.compile("(?ms)^(<!-- keys: ([^>]+) -->\n).*?^(<!-- end of keys -->)");
  private static final String HEAD =
      "| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";
  private static final long KB = 1024;

  /** The rows of each table, by the words of its marker. */
  private final Map<String, List<String>> tables = new LinkedHashMap<>();

  private KeyTables(Installed all) {
    tables.put("job", rows("", Installation.jobKeys(), ""));
    add("source", all.ofKind(Source.class), source -> rows("", source.options(), ""));
    add("sink", all.ofKind(Sink.class), sink -> rows("", sink.options(), ""));
    add("transform", all.ofKind(Transform.class), step -> rows("", step.options(), ""));
    add("dialect", all.ofKind(Dialect.class), dialect -> rows("", dialect.sourceOptions(), ""));
    add("format", all.ofKind(Format.class), KeyTables::rows);
  }

  /**
   * Rewrites the pages in place, and fails if they leave out a table.
   *
   * @param arguments the folder of plugins, and the manual's folder
   */
  public static void main(String[] arguments) throws IOException {
    try (Ladle ladle = Ladle.open(Path.of(arguments[0]));
        Stream<Path> files = Files.walk(Path.of(arguments[1]))) {
      new KeyTables(ladle.installation().extensions())
          .rewrite(files.filter(file -> file.toString().endsWith(".md")).toList());
    }
  }

  private void rewrite(List<Path> pages) throws IOException {
    Set<String> absent = new HashSet<>(tables.keySet());
    for (Path page : pages) {
      Matcher places = PLACE.matcher(Files.readString(page));
      Files.writeString(
          page,
          places.replaceAll(
              place -> {
                absent.remove(place.group(2));
                return "$1" + Matcher.quoteReplacement(table(place.group(2), page)) + "$3";
              }));
    }
    if (!absent.isEmpty()) {
      throw new IllegalStateException("No page has the keys of " + absent);
    }
  }

  private String table(String name, Path page) {
    if (!tables.containsKey(name)) {
      throw new IllegalStateException(
          page + " asks for " + name + ", not among " + tables.keySet());
    }
    return "\n" + HEAD + String.join("", tables.get(name)) + "\n";
  }

  private <T extends Pluggable> void add(
      String kind, List<T> extensions, Function<T, List<String>> rowsOf) {
    for (T extension : extensions) {
      List<String> rows = rowsOf.apply(extension);
      if (!rows.isEmpty()) {
        tables.put(kind + " " + extension.name(), rows);
      }
    }
  }

  /** A key that a source and a sink declare alike stands once. */
  private static List<String> rows(Format format) {
    List<String> read = rows("", format.readOptions(), "");
    List<String> both =
        rows("", format.writeOptions(), "").stream().filter(read::contains).toList();
    List<String> rows = new ArrayList<>(both);
    rows.addAll(rows("", without(format.readOptions(), both), " (source)"));
    rows.addAll(rows("", without(format.writeOptions(), both), " (sink)"));
    return rows;
  }

  private static List<Option<?>> without(List<Option<?>> keys, List<String> shown) {
    return keys.stream().filter(key -> !shown.containsAll(rows("", List.of(key), ""))).toList();
  }

  private static List<String> rows(String prefix, List<Option<?>> keys, String side) {
    List<String> rows = new ArrayList<>();
    for (Option<?> key : keys) {
      rows.add(
          Stream.of(code(prefix + key.name()) + side, value(key), byDefault(key), meaning(key))
              .map(cell -> cell.replace("|", "\\|"))
              .collect(joining(" | ", "| ", " |\n")));
      rows.addAll(rows(prefix + key.name() + ".", key.members(), side));
    }
    return rows;
  }

  private static String value(Option<?> key) {
    String choices = key.choices().stream().map(KeyTables::code).collect(joining(", "));
    return switch (key.shape()) {
      case TEXT -> "text";
      case QUANTITY -> "number or text";
      case INTEGER -> "whole number";
      case SIZE -> "size";
      case FLAG -> "`true`, `false`";
      case CHOICE -> choices;
      case TEXT_LIST -> choices.isEmpty() ? "list" : "list of " + choices;
      case TEXT_MAP -> choices.isEmpty() ? "object" : "object, or " + choices;
      case GROUP -> "object";
    };
  }

  private static String byDefault(Option<?> key) {
    Object value = key.defaultValue().orElse(null);
    if (value == null || key.shape() == Option.Shape.GROUP || value instanceof Map<?, ?>) {
      return key.isRequired() ? "required" : "";
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(KeyTables::spelling).collect(joining(", "));
    }
    return key.shape() == Option.Shape.SIZE ? code(size((Long) value)) : spelling(value);
  }

  private static String spelling(Object value) {
    String text = value instanceof Enum<?> choice ? Option.spelling(choice) : value.toString();
    return text.isEmpty()
        ? "empty"
        : code(text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"));
  }

  private static String size(long bytes) {
    List<String> units = List.of("", "KB", "MB", "GB");
    long number = bytes;
    int unit = 0;
    while (number % KB == 0 && unit < units.size() - 1) {
      number /= KB;
      unit++;
    }
    return number + units.get(unit);
  }

  /** A declaration is plain text, in which Markdown must find no markup. */
  private static String meaning(Option<?> key) {
    return key.help().replaceAll("[\\\\*<$]", "\\\\$0").replaceFirst("(?<!\\.)$", ".");
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
