package io.ladle.internal.hive;

import io.ladle.api.data.DataType;
import io.ladle.api.option.Options;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The marks of Hive's delimited text, which has no quotes and ends each row with a line break.
 *
 * @param escape what makes the next character plain, or nothing
 * @param nullText what stands in the files for NULL, with any escapes
 */
record TextLayout(String delimiter, String escape, String nullText) {
  static final TextLayout USUAL = new TextLayout("\1", "", "\\N");

  private static final String DELIMITER = "field.delim";
  private static final String ESCAPE = "escape.delim";
  private static final String NULL = "serialization.null.format";

  /** That of the files which a format writes, given the keys that read them back. */
  static TextLayout ofFiles(Map<String, String> marks) {
    String escape = marks.getOrDefault("escape", "");
    String word = marks.getOrDefault("null", "");
    return new TextLayout(
        marks.getOrDefault("delimiter", ""), escape, word.replace(escape, escape + escape));
  }

  /** That of a table or a partition, given its settings. */
  static TextLayout of(Map<String, String> settings) {
    String delimiter =
        settings.getOrDefault(DELIMITER, settings.getOrDefault("serialization.format", ""));
    return new TextLayout(
        mark(delimiter, USUAL.delimiter),
        settings.containsKey(ESCAPE) ? mark(settings.get(ESCAPE), "\\") : "",
        settings.getOrDefault(NULL, USUAL.nullText));
  }

  /** Hive takes a number for a byte's, and any other text for its first character. */
  private static String mark(String setting, String usual) {
    if (setting.matches("-?[0-9]{1,3}")) {
      return Character.toString(Integer.parseInt(setting) & 0xff);
    }
    return setting.isEmpty() ? usual : setting.substring(0, 1);
  }

  /** Why Hive would not read the files that some keys read back, as a clause, if it would not. */
  static Optional<String> obstacle(Map<String, String> marks) {
    if (!marks.getOrDefault("quote", "").isEmpty()) {
      return Optional.of("Hive's delimited text has no quotes");
    }
    return Optional.of("Hive's delimited text ends each row with \\n")
        .filter(why -> !"\n".equals(marks.get("terminator")));
  }

  /**
   * Whether a sink's keys let line breaks into the files. With no escape, the format stops at one.
   */
  static boolean mayHoldBreaks(Options keys) {
    return !"".equals(keys.asMap().getOrDefault("escape", ""))
        && !keys.asMap().containsKey("replaceBreaks");
  }

  /** Whether a type's values may hold any character. */
  static boolean isFreeText(DataType type) {
    return type.kind() == DataType.Kind.STRING || type.isJson();
  }

  Map<String, String> settings() {
    Map<String, String> settings =
        new TreeMap<>(Map.of(DELIMITER, setting(delimiter), NULL, nullText));
    if (!escape.isEmpty()) {
      settings.put(ESCAPE, setting(escape));
    }
    return settings;
  }

  private static String setting(String mark) {
    return mark.matches("[0-9]") ? String.valueOf((int) mark.charAt(0)) : mark;
  }

  /** The word for NULL that the format {@code text} takes, which it then escapes. */
  private String nullWord() {
    return nullText.replace(escape + escape, escape);
  }

  /** Whether the format {@code text} can spell NULL in this way. */
  boolean isSpelt() {
    return nullWord().replace(escape, escape + escape).equals(nullText);
  }

  /** The keys of the format {@code text}. */
  Map<String, String> keys() {
    return Map.of(
        "delimiter",
        delimiter,
        "terminator",
        "\n",
        "quote",
        "",
        "escape",
        escape,
        "null",
        nullWord(),
        "nullNonString",
        nullWord());
  }
}
