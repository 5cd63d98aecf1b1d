package io.ladle.internal.jdbc.sink;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.ConnectionKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys of a {@code jdbc} sink. */
final class JdbcSinkKeys {
  /** How rows land. */
  enum Commit {
    ATOMIC,
    STAGED,
    DIRECT
  }

  /** What is made of an absent table. */
  enum Creation {
    FALSE,
    TRUE,
    FULL
  }

  static final Option<String> TABLE =
      Option.text("table", "The table to load, written as in the database's SQL").required();
  static final Option<LoadMode> MODE =
      Option.choice("mode", "What becomes of the rows that the table has", LoadMode.class)
          .orElse(LoadMode.APPEND);
  static final Option<List<String>> KEY =
      Option.textList(
          "key",
          "The columns by which upsert, update and mirror match rows, or a new table's primary key");
  static final Option<Boolean> UNIQUE_KEY =
      Option.flag(
              "uniqueKey",
              "false lets upsert match by columns with no unique index, and update every match")
          .orElse(true);

  private static final String WHERE = "where";
  static final Option<Map<String, String>> REPLACE =
      Option.textMap(
              "replace",
              "Which stored rows may be deleted: all, or {\"where\": SQL} for those that match",
              "all")
          .where(
              rule ->
                  rule.isEmpty()
                      || rule.equals(Map.of("*", "all"))
                      || (rule.size() == 1 && !rule.getOrDefault(WHERE, "").isBlank()),
              "\"all\", or {\"where\": \"SQL\"}");
  static final Option<Creation> CREATE =
      Option.choice(
              "create",
              "Whether to make the table if it is absent; full adds the source's defaults, identities, indexes, keys and comments",
              Creation.class)
          .orElse(Creation.FALSE);
  static final Option<List<String>> BEFORE =
      Option.textList("before", "SQL statements to run before the rows are written")
          .orElse(List.of());
  static final Option<List<String>> AFTER =
      Option.textList("after", "SQL statements to run after the rows are written")
          .orElse(List.of());
  static final Option<Boolean> PLAIN_NAMES =
      Option.flag("plainNames", "Whether a new table's columns get names such as first_name")
          .orElse(false);
  static final Option<Commit> COMMIT =
      Option.choice(
              "commit",
              "atomic lands all rows at once, the quickest way; staged does so through a staging table; direct lands each task's",
              Commit.class)
          .orElse(Commit.ATOMIC);
  static final Option<Boolean> BULK =
      Option.flag("bulk", "Whether to use the database's bulk loader where it can be used")
          .orElse(true);

  /** No job sets these: {@link TargetNames} tells each of many tables about the others. */
  static final Option<List<String>> CHILDREN =
      Option.textList("children", "The job's other targets that reference this one")
          .orElse(List.of());

  static final Option<String> SOURCE = Option.text("sourceTable", "The table whose rows it gets");

  static final Option<Boolean> NAMESAKE =
      Option.flag("namesake", "Whether the job reads a table of this very name").orElse(false);

  static final Option<Boolean> ONE_OF_MANY =
      Option.flag("oneOfMany", "Whether the job has other targets").orElse(false);

  /** No job sets this either: a full refresh does, for a mode that matches keys. */
  static final Option<Boolean> REFRESH =
      Option.flag("refresh", "Whether the table's rows are removed first").orElse(false);

  static final List<Option<?>> ALL =
      Stream.concat(
              ConnectionKeys.ALL.stream(),
              Stream.<Option<?>>of(
                  TABLE,
                  MODE,
                  KEY,
                  UNIQUE_KEY,
                  REPLACE,
                  CREATE,
                  PLAIN_NAMES,
                  COMMIT,
                  BULK,
                  BEFORE,
                  AFTER))
          .toList();

  private JdbcSinkKeys() {}

  /** Whether a load removes the table's rows before it writes its own. */
  static boolean empties(Options options) {
    return options.get(MODE) == LoadMode.OVERWRITE || options.get(REFRESH);
  }

  /** The condition of {@code replace}, in parentheses, or the empty text for all rows. */
  static Optional<String> replaced(Options options) {
    Map<String, String> rule = options.get(REPLACE);
    return rule.isEmpty()
        ? Optional.empty()
        : Optional.of(rule.containsKey(WHERE) ? "(" + rule.get(WHERE) + "\n)" : "");
  }

  static boolean creates(Options options) {
    return options.get(CREATE) != Creation.FALSE;
  }

  /** The condition of the rows that an overwrite replaces, unless it replaces all. */
  static Optional<String> range(Options options) {
    return replaced(options)
        .filter(condition -> !condition.isEmpty() && options.get(MODE) == LoadMode.OVERWRITE);
  }
}
