package io.ladle.dialect.postgres.internal;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells out the units that an interval column's fields imply. COPY reads {@code 5} as five days in
 * an {@code interval day}, but a parameter or a plain {@code interval} is five seconds.
 */
final class IntervalUnits {
  private static final Pattern LAST_FIELD =
      Pattern.compile("interval (?:[a-z]+ to )?(year|month|day|hour|minute)");
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(?:^|\\s)[+-]?(?:[0-9]+(?:\\.[0-9]*)?|\\.[0-9]+)\\s*$");
  private static final Pattern MINUTES_AND_SECONDS =
      Pattern.compile("(^|\\s)([+-]?)([0-9]+:[0-9]+)(?=\\s|$)");

  private IntervalUnits() {}

  /** What rewrites a column's text. It changes nothing for any other type. */
  static UnaryOperator<String> of(String typeName) {
    if (TypeName.parse(typeName).base().equals("interval minute to second")) {
      return text -> MINUTES_AND_SECONDS.matcher(text).replaceFirst("$1$20:$3");
    }
    Matcher last = LAST_FIELD.matcher(typeName);
    if (!last.matches()) {
      return UnaryOperator.identity();
    }
    String unit = " " + last.group(1);
    return text -> ENDS_IN_NUMBER.matcher(text).find() ? text + unit : text;
  }
}
