package io.ladle.internal.verify;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.ValueException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hashes an array by its elements' values, so that JSON's {@code [1,null]} equals SQL's {@code
 * {1,NULL}}. Any other text counts as it is. Not safe for threads.
 */
final class ArrayHash {
  private static final long OPEN = ValueHash.of("[");
  private static final long CLOSE = ValueHash.of("]");

  /** In SQL's spelling: a brace or a comma, a quoted element, or a bare one. */
  private static final Pattern PART =
      Pattern.compile(
          "\\s*+(?:([{},])|\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^{},\"\\\\]++))", Pattern.DOTALL);

  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

  private final Scalar element;
  private final DigestRequest.Leeway leeway;
  private final Scalar document = new Scalar(DataType.JSON);
  private final NestedReader in = new NestedReader();

  ArrayHash(DataType type) {
    element = new Scalar(type);
    leeway =
        switch (type.kind()) {
          case JSON -> DigestRequest.Leeway.JSON_LAYOUT;
          case NUMERIC -> DigestRequest.Leeway.TRAILING_ZEROS;
          default -> DigestRequest.Leeway.NONE;
        };
  }

  long of(String text) {
    String array = text.strip();
    try {
      return array.startsWith("[") ? ofJson(array) : ofSql(array);
    } catch (ValueException notOfTheType) {
      return ValueHash.of(text);
    }
  }

  private long ofJson(String text) {
    document.form().parse(text, document.cleared(), 0);
    in.open((BytesVector) document.vector(), 0);
    in.enter();
    long hash = then(0, OPEN);
    for (int depth = 1; depth > 0; ) {
      if (!in.hasNext()) {
        depth--;
        hash = then(hash, CLOSE);
      } else if (in.isAtList()) {
        in.enter();
        depth++;
        hash = then(hash, OPEN);
      } else {
        in.value(element);
        hash = thenElement(hash);
      }
    }
    return hash;
  }

  private long ofSql(String text) {
    Matcher part = PART.matcher(text);
    long hash = 0;
    for (int at = 0; at < text.length(); at = part.end()) {
      if (!part.region(at, text.length()).lookingAt()) {
        return ValueHash.of(text);
      }
      String mark = part.group(1);
      if (mark == null) {
        setElement(part);
        hash = thenElement(hash);
      } else if (!mark.equals(",")) {
        hash = then(hash, mark.equals("{") ? OPEN : CLOSE);
      }
    }
    return hash;
  }

  private void setElement(Matcher part) {
    String quoted = part.group(2);
    String value = quoted == null ? part.group(3).trim() : ESCAPE.matcher(quoted).replaceAll("$1");
    if (quoted == null && value.equalsIgnoreCase("NULL")) {
      element.cleared().setNull(0);
    } else {
      element.form().parse(value, element.cleared(), 0);
    }
  }

  private long thenElement(long hash) {
    return then(hash, ValueHash.of(element.vector(), 0, leeway));
  }

  private static long then(long hash, long next) {
    return ValueHash.mix(hash) + next;
  }
}
