package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value of {@code --every}. */
final class Interval {

  private static final Pattern FORM = Pattern.compile("([1-9][0-9]{0,5}) *(ms|s|m|h|d)");

  private Interval() {}

  static Duration parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new InvalidJobException(
          "--every", "expected a whole number with a unit, such as 500ms, 30s, 5m, 2h or 1d");
    }
    long count = Long.parseLong(parts.group(1));
    return switch (parts.group(2)) {
      case "ms" -> Duration.ofMillis(count);
      case "s" -> Duration.ofSeconds(count);
      case "m" -> Duration.ofMinutes(count);
      case "h" -> Duration.ofHours(count);
      default -> Duration.ofDays(count);
    };
  }
}
