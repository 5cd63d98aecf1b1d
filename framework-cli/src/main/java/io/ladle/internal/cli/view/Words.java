package io.ladle.internal.cli.view;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Numbers, times and users' text as they are shown. */
public final class Words {

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private Words() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as "1 row" or "1,000 rows". */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String time(Duration time) {
    if (time.toMinutes() == 0) {
      return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }
    return time.toHours() == 0
        ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
        : time.toHours() + " h " + time.toMinutesPart() + " min";
  }

  public static String size(long bytes) {
    List<String> units = List.of("B", "KB", "MB", "GB", "TB", "PB", "EB");
    int unit = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return (bytes >> (10 * unit)) + " " + units.get(unit);
  }

  /** Text on one line, with nothing in it that a terminal would obey. */
  public static String line(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control ->
                Matcher.quoteReplacement(
                    switch (control.group()) {
                      case "\n" -> "\\n";
                      case "\r" -> "\\r";
                      case "\t" -> "\\t";
                      default -> String.format("\\u%04x", (int) control.group().charAt(0));
                    }));
  }

  /** The same for text whose line breaks are meant, with the later lines indented. */
  public static String lines(String text) {
    return text.lines().map(Words::line).collect(Collectors.joining("\n  "));
  }
}
