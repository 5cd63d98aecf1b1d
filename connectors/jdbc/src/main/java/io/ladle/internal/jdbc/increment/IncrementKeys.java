package io.ladle.internal.jdbc.increment;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.List;

/** The key {@code incremental} of a {@code jdbc} source. */
public final class IncrementKeys {
  public static final Option<List<String>> COLUMN =
      Option.textList(
              "column",
              "An increasing id or text, or a time of change; or several, compared in order")
          .required();
  static final Option<String> OVERLAP =
      Option.quantity(
              "overlap",
              "How far below the position to look for late rows: a number for ids, or a time such as 10m")
          .where(
              text -> NumberAxis.SPAN.matcher(text.strip()).matches(),
              "a number, or a time such as 30s, 10m, 2h or 1d");
  static final Option<String> NAME =
      Option.text(
              "name",
              "What the position is called, if several sources share a target; by default the table's name")
          .where(
              name -> !name.isBlank() && name.length() <= 128, "a name of at most 128 characters");

  static final Option<Boolean> DRAINED =
      Option.flag(
              "drained",
              "Whether another program takes the rows out of the target, so that an empty one is no loss")
          .orElse(false);

  public static final Option<Options> GROUP =
      Option.group(
          "incremental",
          "Reads only the rows that are new since the last run",
          List.of(COLUMN, OVERLAP, NAME, DRAINED));

  private IncrementKeys() {}
}
