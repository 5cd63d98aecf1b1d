package io.ladle.internal.jdbc.source;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the words of a job's {@code where} show. Each answer errs on the side of yes. */
final class Filters {
  private static final Pattern SUBQUERY = Pattern.compile("(?i)\\b(select|table)\\b");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)\\b((current|utc)_(date|time|timestamp|user)|localtime(stamp)?|sys(date|timestamp))\\b"
              + "|'(now|today|yesterday|tomorrow)'");
  private static final Pattern CALL = Pattern.compile("([\\w$]+)[\"`]?\\s*\\(");
  private static final Set<String> PURE =
      Set.of(
          ("and or not in any all between like when then else row cast coalesce nullif lower upper"
                  + " trim length substr substring left right abs mod year month extract date")
              .split(" "));

  private Filters() {}

  static boolean readsTables(String where) {
    return SUBQUERY.matcher(where).find();
  }

  /** Whether a row may enter or leave it with no change of its own. */
  static boolean mayDrift(String where) {
    return readsTables(where)
        || CLOCK.matcher(where).find()
        || CALL.matcher(where)
            .results()
            .anyMatch(call -> !PURE.contains(call.group(1).toLowerCase(Locale.ROOT)));
  }
}
