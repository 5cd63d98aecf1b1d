package io.ladle.dialect.postgres.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart the text of an array, a range or a composite as the server does, leaving out NULLs.
 * Malformed text gives some parts or none, and is left for the server to refuse.
 */
final class NestedText {
  private static final String SPACES = " \t\n\r\013\f";

  private final String text;
  private int at;

  private NestedText(String text) {
    this.text = text;
  }

  /** The elements of an array of any depth and bounds. */
  static List<String> elements(String array) {
    NestedText in = new NestedText(array);
    List<String> elements = new ArrayList<>();
    in.skipTo("{");
    while (in.at < array.length()) {
      if (in.isAt("{},") || in.isAt(SPACES)) {
        in.at++;
      } else {
        String element = in.part(",}", true);
        if (element != null) {
          elements.add(element);
        }
      }
    }
    return elements;
  }

  /** The bounds of a range, or of all in a multirange. */
  static List<String> bounds(String ranges) {
    return new NestedText(ranges).groups(",)]").stream().filter(Objects::nonNull).toList();
  }

  /** One field of a composite, counted from 0. */
  static List<String> field(String composite, int index) {
    List<@Nullable String> fields = new NestedText(composite).groups(",)");
    String field = index < fields.size() ? fields.get(index) : null;
    return field == null ? List.of() : List.of(field);
  }

  private List<@Nullable String> groups(String ends) {
    List<@Nullable String> parts = new ArrayList<>();
    for (skipTo("(["); at < text.length(); skipTo("([")) {
      do {
        at++;
        parts.add(part(ends, false));
      } while (isAt(","));
    }
    return parts;
  }

  /** Reads up to one of the ends. Only arrays drop bare spaces, and spell NULL out. */
  private @Nullable String part(String ends, boolean inArray) {
    StringBuilder part = new StringBuilder();
    boolean bare = true;
    boolean quoted = false;
    int kept = 0;
    while (at < text.length() && (quoted || !isAt(ends))) {
      char next = text.charAt(at++);
      boolean escape = next == '\\' || (next == '"' && quoted && !inArray && isAt("\""));
      bare &= next != '\\' && next != '"';
      if (escape && at < text.length()) {
        part.append(text.charAt(at++));
      } else if (next == '"') {
        quoted = !quoted;
      } else {
        part.append(next);
      }
      if (!inArray || SPACES.indexOf(next) < 0) {
        kept = part.length();
      }
    }
    String value = part.substring(0, kept);
    return bare && value.equalsIgnoreCase(inArray ? "NULL" : "") ? null : value;
  }

  private void skipTo(String characters) {
    while (at < text.length() && !isAt(characters)) {
      at++;
    }
  }

  private boolean isAt(String characters) {
    return at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
  }
}
