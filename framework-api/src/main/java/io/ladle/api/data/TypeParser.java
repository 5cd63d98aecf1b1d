package io.ladle.api.data;

import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.DataType.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the spelling of one type. A field's name that is no plain word stands in backticks. */
final class TypeParser {
  private static final Pattern SPELLING =
      Pattern.compile("([A-Z0-9]+)(?:\\(([0-9]{1,9})(?:,([0-9]{1,9}))?\\))?");
  private static final Pattern OPENING = Pattern.compile("(?i) *(list|map|struct) *<");
  private static final Pattern FLAT = Pattern.compile("[^<>,(]+(?:\\([^)]*\\))?");
  private static final Pattern NAME = Pattern.compile(" *(?:(\\w+)|`((?:[^`]++|``)*+)`) *:");
  private static final Pattern COMMA = Pattern.compile(" *,");
  private static final Pattern CLOSING = Pattern.compile(" *> *");

  private final String text;
  private final Matcher token;
  private int at;

  TypeParser(String text) {
    this.text = text;
    token = OPENING.matcher(text);
  }

  static String quote(String name) {
    return name.matches("\\w+") ? name : '`' + name.replace("`", "``") + '`';
  }

  DataType whole() {
    if (!token.lookingAt()) {
      return flat(text);
    }
    DataType type = next(0);
    require(at == text.length());
    return type;
  }

  private DataType next(int depth) {
    require(depth <= DataType.MAX_DEPTH);
    if (!take(OPENING)) {
      require(take(FLAT));
      return flat(token.group());
    }
    Kind kind = Kind.valueOf(token.group(1).toUpperCase(Locale.ROOT));
    List<Member> parts = new ArrayList<>();
    do {
      String name = kind == Kind.STRUCT ? name() : "";
      parts.add(new Member(name, next(depth + 1)));
    } while (take(COMMA));
    require(take(CLOSING) && (kind == Kind.STRUCT || parts.size() == (kind == Kind.MAP ? 2 : 1)));
    return switch (kind) {
      case LIST -> DataType.list(parts.get(0).type());
      case MAP -> DataType.map(parts.get(0).type(), parts.get(1).type());
      default -> DataType.struct(parts);
    };
  }

  private String name() {
    require(take(NAME));
    return token.group(1) != null ? token.group(1) : token.group(2).replace("``", "`");
  }

  private boolean take(Pattern pattern) {
    boolean found = token.usePattern(pattern).region(at, text.length()).lookingAt();
    at = found ? token.end() : at;
    return found;
  }

  private void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException(
          Excerpts.quote(text)
              + " is not a type; the nested ones are list<T>, map<K,V> and struct<name:T,...>");
    }
  }

  private static Stream<Kind> flatKinds() {
    return Arrays.stream(Kind.values()).filter(kind -> !kind.isNested());
  }

  private static DataType flat(String word) {
    Matcher parts = SPELLING.matcher(word.replace(" ", "").toUpperCase(Locale.ROOT));
    if (!parts.matches() || flatKinds().noneMatch(kind -> kind.name().equals(parts.group(1)))) {
      throw new IllegalArgumentException(
          "\"%s\" is not a type; the types are %s"
              .formatted(
                  word, flatKinds().map(DataType::spelling).collect(Collectors.joining(", "))));
    }
    Kind kind = Kind.valueOf(parts.group(1));
    boolean bare = parts.group(2) == null;
    int first = bare ? 0 : Integer.parseInt(parts.group(2));
    int second = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
    if (kind == Kind.DECIMAL && (bare || first > DataType.MAX_DECIMAL_DIGITS)) {
      throw new IllegalArgumentException(
          "decimal takes up to 38 digits and a scale, as in decimal(12,2); numeric has no limit");
    }
    return DataType.hasTicks(kind)
        ? new DataType(kind, second, bare ? DataType.MICRO_DIGITS : first)
        : new DataType(kind, first, second);
  }
}
