package io.ladle.internal.jdbc.source;

import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.table.TablePatterns;
import io.ladle.internal.jdbc.ConnectionKeys;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.split.Strategy;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys of a {@code jdbc} source. */
final class JdbcSourceKeys {
  /** What a job asks of rows that are written while it reads. */
  enum Consistency {
    AUTO,
    SNAPSHOT,
    PER_TASK
  }

  private static final String AN_ENCODING = "an encoding, such as UTF-8 or windows-1252";

  static final Option<String> TABLE =
      Option.text(
          "table",
          "The table or view to read, written as in the database's SQL, such as orders or sales.orders.");
  static final Option<String> QUERY =
      Option.text(
              "query",
              "A SELECT to read in place of a table. It runs as a subquery, so its columns need distinct names.")
          .where(query -> !query.isBlank(), "a SELECT statement");
  static final Option<List<String>> COLUMNS =
      Option.textList(
          "columns",
          "The columns to read, in order. By default all are read, invisible ones included.");
  static final Option<String> WHERE =
      Option.text("where", "An SQL condition that picks the rows to read.");
  static final Option<List<String>> ORDER_BY =
      Option.textList("orderBy", "The columns to sort by, each with an optional ASC or DESC.");
  static final Option<Strategy> STRATEGY =
      Option.choice("strategy", "How the rows are divided into splits.", Strategy.class)
          .orElse(Strategy.AUTO);
  static final Option<List<String>> BY =
      Option.textList("by", "The columns whose ranges of values make the splits.");
  static final Option<Options> SPLIT =
      Option.group("split", "How the rows are shared among the tasks.", List.of(STRATEGY, BY));
  static final Option<Consistency> CONSISTENCY =
      Option.choice(
              "consistency",
              "With auto or snapshot, all tasks read one state of the database. With per-task, each reads the state that it finds.",
              Consistency.class)
          .orElse(Consistency.AUTO);
  static final Option<Map<String, String>> TYPES = TypeOverrides.KEY;
  static final Option<String> ENCODING =
      Option.text(
              "encoding",
              "The true encoding of all stored text, where the database is wrong about it.")
          .where(JdbcSourceKeys::isEncoding, AN_ENCODING);
  static final Option<Map<String, String>> ENCODINGS =
      Option.textMap("encodings", "The true encodings of some columns, by name.");
  static final Option<Long> MAX_VALUE_SIZE = TypeMapping.MAX_VALUE_SIZE;
  static final Option<Boolean> BULK =
      Option.flag(
              "bulk",
              "Whether to use the database's bulk reader, if it has one. A plain JDBC result set gives the same values.")
          .orElse(true);

  static final List<Option<?>> ALL =
      Stream.concat(
              ConnectionKeys.ALL.stream(),
              Stream.<Option<?>>of(
                  TABLE,
                  QUERY,
                  TablePatterns.KEY,
                  COLUMNS,
                  WHERE,
                  ORDER_BY,
                  SPLIT,
                  CONSISTENCY,
                  TYPES,
                  TypeOverrides.RULES,
                  ENCODING,
                  ENCODINGS,
                  IncrementKeys.GROUP,
                  MAX_VALUE_SIZE,
                  BULK))
          .toList();

  private JdbcSourceKeys() {}

  /** Reports keys that contradict each other, and types that are misspelt. */
  static void check(Options options, Problems problems) {
    if (options.has(TablePatterns.KEY)) {
      for (Option<?> key : List.of(TABLE, QUERY, COLUMNS, ORDER_BY, TYPES, ENCODINGS)) {
        if (options.has(key)) {
          problems.add(
              key.name(),
              "does not go with \"tables\"; "
                  + (variesByTable(key.name())
                      ? "set it for one table, in \"each\" there"
                      : "give that table a job of its own"));
        }
      }
    } else if (options.has(TABLE) && options.has(QUERY)) {
      problems.add(QUERY.name(), "give \"table\" or \"query\", not both");
    } else if (!options.has(TABLE) && !options.has(QUERY)) {
      problems.add(TABLE.name(), "give a \"table\" or a \"query\" to read, or \"tables\"");
    }
    checkTable(options, problems);
  }

  /** All tables are read on the same connections, and from one snapshot. */
  static boolean variesByTable(String key) {
    return Stream.concat(
            ConnectionKeys.ALL.stream(), Stream.of(TABLE, QUERY, TablePatterns.KEY, CONSISTENCY))
        .noneMatch(shared -> shared.name().equals(key));
  }

  /** Those of the checks that are about how one table is read. */
  static void checkTable(Options options, Problems problems) {
    if (options.has(IncrementKeys.GROUP) && options.has(ORDER_BY)) {
      problems.add(ORDER_BY.name(), "an incremental run keeps no order of yours; remove this");
    }
    if (options.has(IncrementKeys.GROUP)) {
      IncrementKeys.check(options.get(IncrementKeys.GROUP), problems);
    }
    if (options.has(QUERY) && IncrementKeys.followsLog(options)) {
      problems.add(
          "incremental.log",
          "follows tables, and not a query; use \"table\" with \"where\" and \"columns\"");
    }
    Options split = options.get(SPLIT);
    if (split.get(STRATEGY) == Strategy.PHYSICAL) {
      if (split.has(BY)) {
        problems.add("split.by", "physical splits use no column; remove this, or use \"range\"");
      }
      if (options.has(ORDER_BY)) {
        problems.add(
            ORDER_BY.name(), "physical splits keep no order; remove this, or use \"auto\"");
      }
      if (options.get(CONSISTENCY) == Consistency.PER_TASK) {
        problems.add(
            CONSISTENCY.name(),
            "physical splits need one snapshot, since rows move in storage; use \"auto\"");
      }
    }
    TypeOverrides.check(TypeOverrides.KEY, options, problems);
    TypeOverrides.checkRules(options, problems);
    for (Map.Entry<String, String> column : options.get(ENCODINGS).entrySet()) {
      if (!isEncoding(column.getValue())) {
        problems.add(ENCODINGS.name() + "." + column.getKey(), "must be " + AN_ENCODING);
      }
    }
  }

  private static boolean isEncoding(String name) {
    try {
      return Charset.isSupported(name);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** The keys that decide which rows are read, and with which values. */
  static Set<String> shapingValues(Dialect dialect) {
    return Stream.concat(
            Stream.of(WHERE, TYPES, ENCODING, ENCODINGS), dialect.sourceOptions().stream())
        .map(Option::name)
        .collect(Collectors.toSet());
  }
}
