package io.ladle.api.option;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads plain JSON values as an option's type. Numbers and flags may come as strings, because that
 * is what a variable resolves to.
 */
final class PlainValues {
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,18}");
  private static final Pattern SIZE = Pattern.compile("([0-9]{1,18}) ?([KMG]?)(?:I?B)?");

  private PlainValues() {}

  static IllegalArgumentException expected(String expectation) {
    return new IllegalArgumentException("expected " + expectation);
  }

  static String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw expected("a string in double quotes");
  }

  static int integer(Object value, int min, int max) {
    String digits = value.toString().strip();
    if (INTEGER.matcher(digits).matches()) {
      long number = Long.parseLong(digits);
      if (number >= min && number <= max) {
        return (int) number;
      }
    }
    throw expected("a whole number from " + min + " to " + max);
  }

  static long size(Object value) {
    Matcher size = SIZE.matcher(value.toString().strip().toUpperCase(Locale.ROOT));
    if (size.matches()) {
      int shift = size.group(2).isEmpty() ? 0 : 10 * (1 + "KMG".indexOf(size.group(2)));
      long count = Long.parseLong(size.group(1));
      if (count > 0 && count <= Long.MAX_VALUE >> shift) {
        return count << shift;
      }
    }
    throw expected("a size such as 1048576, \"512KB\" or \"64MB\"");
  }

  static boolean flag(Object value) {
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw expected("true or false");
    };
  }

  static int choice(Object value, List<String> choices) {
    int index = choices.indexOf(value.toString().strip().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw expected("one of " + String.join(", ", choices));
    }
    return index;
  }

  static List<String> textList(Object value) {
    List<?> items = value instanceof List<?> list ? list : List.of(value);
    if (items.isEmpty() || !items.stream().allMatch(String.class::isInstance)) {
      throw expected("a string, or a list of one or more strings");
    }
    return items.stream().map(String.class::cast).toList();
  }

  static Map<String, String> textMap(Object value) {
    Map<String, String> texts = new LinkedHashMap<>();
    object(value)
        .forEach(
            (key, item) -> {
              if (!(item instanceof String || item instanceof Number || item instanceof Boolean)) {
                throw expected("a string, a number, true or false as the value of \"" + key + "\"");
              }
              texts.put(key, item.toString());
            });
    return Collections.unmodifiableMap(texts);
  }

  static Map<String, Object> object(Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw expected("an object in braces");
    }
    Map<String, Object> entries = new LinkedHashMap<>();
    map.forEach((key, item) -> entries.put(key.toString(), item));
    return entries;
  }
}
