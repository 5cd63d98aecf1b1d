package io.ladle.internal.jdbc.sink;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.jdbc.ConnectionKeys;
import java.util.ArrayList;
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
      Option.text(
              "table", "The table to load, written as in the database's SQL, such as sales.orders.")
          .required();
  static final Option<LoadMode> MODE =
      Option.choice("mode", "What happens to the rows that the table already has.", LoadMode.class)
          .orElse(LoadMode.APPEND);
  static final Option<List<String>> KEY =
      Option.textList(
          "key",
          "The columns by which upsert, update and mirror match rows, and a new table's primary key. By default it is the primary key.");
  static final Option<Boolean> UNIQUE_KEY =
      Option.flag(
              "uniqueKey",
              "With false, upsert may match by columns that have no unique index, and updates every match.")
          .orElse(true);

  private static final String WHERE = "where";
  static final Option<Map<String, String>> REPLACE =
      Option.textMap(
              "replace",
              "Which stored rows an overwrite or a mirror may delete: \"all\", or {\"where\": \"SQL\"} for those that match.",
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
              "Whether to create the table if it is missing. With \"full\" it also gets the source's defaults, identities, indexes, keys and comments.",
              Creation.class)
          .orElse(Creation.FALSE);
  static final Option<List<String>> BEFORE =
      Option.textList(
              "before",
              "SQL statements to run before the rows are written, in the load's transaction where the database allows it.")
          .orElse(List.of());
  static final Option<List<String>> AFTER =
      Option.textList(
              "after",
              "SQL statements to run after the rows are written, in the load's transaction where the database allows it.")
          .orElse(List.of());
  static final Option<Boolean> PLAIN_NAMES =
      Option.flag(
              "plainNames",
              "Whether a new table's columns get plain names, such as first_name for First Name.")
          .orElse(false);
  static final Option<Commit> COMMIT =
      Option.choice(
              "commit",
              "With atomic, all rows appear at once, loaded in the quickest safe way. With staged they do so through a staging table. With direct, each task commits its own rows.",
              Commit.class)
          .orElse(Commit.ATOMIC);
  static final Option<Boolean> BULK =
      Option.flag(
              "bulk",
              "Whether to use the database's bulk loader where possible. With false, rows go as batched inserts.")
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

  /** Reports the keys that do not go together. */
  static void check(Options options, Problems problems) {
    LoadMode mode = options.get(MODE);
    if (options.get(COMMIT) == Commit.DIRECT) {
      obstaclesToDirect(options).forEach(why -> problems.add(COMMIT.name(), why + "; use atomic"));
    }
    if (mode != LoadMode.MIRROR && mode != LoadMode.OVERWRITE && replaced(options).isPresent()) {
      problems.add(REPLACE.name(), "is for the modes overwrite and mirror; set one, or remove it");
    }
    if (options.has(KEY) && !mode.isKeyed() && !creates(options)) {
      problems.add(
          KEY.name(),
          Option.spelling(mode) + " uses no key; remove it, or set \"mode\" to upsert or update");
    }
  }

  private static List<String> obstaclesToDirect(Options options) {
    List<String> obstacles = new ArrayList<>();
    if (options.get(MODE) == LoadMode.UPSERT && !options.get(UNIQUE_KEY)) {
      obstacles.add("with no unique index, two direct tasks could both insert a key");
    }
    if (options.get(MODE) == LoadMode.MIRROR) {
      obstacles.add("a mirror knows what to delete only once it has all rows");
    }
    if (range(options).isPresent()) {
      obstacles.add("rows are checked against \"replace\" in a staging table");
    }
    if (options.get(CREATE) == Creation.FULL) {
      obstacles.add("\"create\": \"full\" makes keys and indexes in one commit with the rows");
    }
    return obstacles;
  }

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
