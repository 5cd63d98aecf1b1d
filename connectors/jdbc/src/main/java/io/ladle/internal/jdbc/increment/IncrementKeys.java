package io.ladle.internal.jdbc.increment;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The key {@code incremental} of a {@code jdbc} source. */
public final class IncrementKeys {
  public static final Option<List<String>> COLUMN =
      Option.textList(
          "column",
          "The cursor: an increasing number or text, or a time of change. Several columns are compared in order. Give either this or log.");
  static final Option<String> OVERLAP =
      Option.quantity(
              "overlap",
              "How far below the position to read again, for late rows: a number for ids, or a time such as 10m.")
          .where(
              text -> NumberAxis.SPAN.matcher(text.strip()).matches(),
              "a number, or a time such as 30s, 10m, 2h or 1d");
  static final Option<String> NAME =
      Option.text(
              "name",
              "The position's name, by default the table's. Give each source its own if several share a target.")
          .where(
              name -> !name.isBlank() && name.length() <= 128, "a name of at most 128 characters");

  static final Option<Boolean> DRAINED =
      Option.flag(
              "drained",
              "Whether another program takes the rows out of the target, so that an empty target is no loss.")
          .orElse(false);

  public static final Option<Boolean> LOG =
      Option.flag(
              "log",
              "Whether a mirror learns what changed from the database's change log, in place of a cursor.")
          .orElse(false);
  public static final Option<Options> GROUP =
      Option.group(
          "incremental",
          "Reads only the rows that are new since the last run.",
          List.of(COLUMN, LOG, OVERLAP, NAME, DRAINED));

  private IncrementKeys() {}

  /** Reports what is missing from the group, or does not go with its other keys. */
  public static void check(Options keys, Problems problems) {
    if (!keys.get(LOG) && !keys.has(COLUMN)) {
      problems.add(
          "incremental.column",
          "is missing; name an increasing id or a time of change, or set \"log\": true");
    }
    for (Option<?> key : List.of(COLUMN, OVERLAP)) {
      if (keys.get(LOG) && keys.has(key)) {
        problems.add("incremental." + key.name(), "does not go with \"log\"; remove one");
      }
    }
  }

  /** Whether a source with some keys follows the log. */
  public static boolean followsLog(Options source) {
    return source.get(GROUP).get(LOG);
  }

  /** The cursor's columns, or none. */
  public static List<String> columns(Options keys) {
    return keys.find(COLUMN).orElse(List.of());
  }

  /** The name of a table's position, or of the query's. */
  public static String positionName(Options keys, Optional<Table> table) {
    return keys.find(NAME).orElse(table.map(found -> found.name().name()).orElse("query"));
  }

  /** The {@code overlap} of a cursor of times. */
  public static Duration overlapTime(Options keys, PlanContext context) {
    NumberAxis times = new NumberAxis("", DataType.instant(0), new Increments() {});
    return keys.find(OVERLAP)
        .map(
            text ->
                times
                    .span(text)
                    .orElseThrow(
                        () ->
                            context.invalid(
                                "incremental.overlap",
                                "the column is a time, so give a unit, as in 10m")))
        .map(
            seconds ->
                Duration.ofSeconds(seconds.min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue()))
        .orElse(Duration.ZERO);
  }
}
