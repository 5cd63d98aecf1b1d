package io.ladle.internal.file.source;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.List;

/** The key {@code incremental} of a {@code file} source. */
final class NewFileKeys {

  static final Option<Boolean> FILES =
      Option.flag(
              "files",
              "Set it to false to load all files in every run. A bare true or false for incremental sets this key.")
          .orElse(true);
  static final Option<Integer> QUIET =
      Option.integer(
              "quiet",
              "The seconds for which a file must have been unchanged before it is loaded.",
              0,
              86_400)
          .orElse(2);
  static final Option<String> NAME =
      Option.text(
              "name",
              "The position's name, by default files or the table's name. Give each source its own if several share a target.")
          .where(
              name -> !name.isBlank() && name.length() <= 128, "a name of at most 128 characters");
  static final Option<Boolean> DRAINED =
      Option.flag(
              "drained",
              "Whether another program takes the rows out of the target, so that an empty one is no loss.")
          .orElse(false);
  static final Option<Options> GROUP =
      Option.group(
          "incremental",
          "Loads only the files that no earlier run has loaded. It is true, or an object of settings.",
          List.of(FILES, QUIET, NAME, DRAINED));

  private NewFileKeys() {}

  static boolean isSet(Options source) {
    return source.has(GROUP) && source.get(GROUP).get(FILES);
  }
}
