package io.ladle.internal.codegen;

import io.ladle.api.data.Column;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.Map;

/**
 * How a record class lays out a row as text: the keys of the format {@code text} or {@code csv}.
 * Each mark is one ASCII character.
 *
 * @param csv whether values are spelt as in CSV, where a quoted field is never NULL
 * @param delimiter what parts fields
 * @param terminator what ends a record
 * @param quote what encloses a field, or nothing
 * @param quoteAll whether every field is enclosed
 * @param escape what makes the next character plain, or nothing
 * @param nullString the text of NULL in a column of strings
 * @param nullNonString the text of NULL in any other
 */
public record TextRules(
    boolean csv,
    String delimiter,
    String terminator,
    String quote,
    boolean quoteAll,
    String escape,
    String nullString,
    String nullNonString) {

  /** The text of NULL in a column. */
  public String nullText(Column column) {
    return switch (column.type().kind()) {
      case STRING, JSON, LIST, MAP, STRUCT, UUID -> nullString;
      default -> nullNonString;
    };
  }

  /** The rules by which the format {@code text} or {@code csv} writes with some keys. */
  public static TextRules of(Format format, Options written) {
    Map<String, String> keys = format.readBack(written);
    String nullString = keys.getOrDefault("null", "");
    return new TextRules(
        format.name().equals("csv"),
        keys.getOrDefault("delimiter", ","),
        keys.getOrDefault("terminator", "\n"),
        keys.getOrDefault("quote", ""),
        written.find(Option.flag("quoteAll", "")).orElse(false),
        keys.getOrDefault("escape", ""),
        nullString,
        keys.getOrDefault("nullNonString", nullString));
  }
}
