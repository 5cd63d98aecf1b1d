package io.ladle.api.connector;

import io.ladle.api.option.Option;

/**
 * Something that may leave the target wrong, and so stops a run unless its job {@linkplain
 * Context#allows allows} it by name.
 */
public enum Risk {
  /** Replacing rows with a file input that has none, and no manifest that says so. */
  EMPTY_INPUT,
  /** Reading a folder whose files differ from its manifest. */
  CHANGED_FILES,
  /** Reading or emptying a table that the database filters for this account. */
  ROW_SECURITY,
  /** Going on from a position, with no reload, although rows may be missing from the target. */
  GAPS,
  /** Writing Sqoop's files with values that cannot be read back, or exporting its short rows. */
  AMBIGUOUS_TEXT;

  /** The name by which a job allows it, such as {@code empty-input}. */
  public String spelling() {
    return Option.spelling(this);
  }

  /** How to allow it, as words that end the message of a stop: "to go on, " and then these. */
  public String consent() {
    return "add \"allow\": [\"%1$s\"] to the job (or --allow %1$s, or -D ladle.allow=%1$s)"
        .formatted(spelling());
  }
}
