package io.ladle.api.dialect;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/**
 * A database's SQL for loading. The defaults are standard SQL or, where the standard has none or
 * few follow it, what most databases take.
 *
 * <p>Statements <i>from a query</i> publish staged rows. The query's columns have the names of the
 * load's fields, and it gives each key once. Statements <i>for a row</i> run in batches, with one
 * {@linkplain ColumnBinding#parameter parameter} for each of {@link #parameters}, in order. Only
 * the {@code create} and {@code drop} statements may end a transaction.
 */
public interface LoadSql {
  /** The dialect's syntax. */
  SqlSyntax syntax();

  /**
   * Makes a transactional table: a new target, or the table of runs.
   *
   * @param definitions its columns and its primary key
   */
  default String createTable(TableName table, List<String> definitions) {
    return "CREATE TABLE " + syntax().quote(table) + " (" + String.join(", ", definitions) + ")";
  }

  /**
   * Makes a staging table, as cheap to fill as can be, by several connections at once. A rollback
   * must undo inserts into it. It may lose its rows in a crash, since the engine counts them.
   */
  default List<String> createStaging(Load staging) {
    return List.of(
        createTable(
            staging.table(),
            staging.fields().stream()
                .map(field -> syntax().quote(field.name()) + " " + field.column().declaration())
                .toList()));
  }

  /**
   * Indexes a staging table by its last two fields, unless it has such an index from the start. The
   * engine asks only when it must search for a bad row.
   */
  default Optional<String> createStagingIndex(Load staging) {
    List<Load.Field> fields = staging.fields();
    return Optional.of(
        "CREATE INDEX %s ON %s (%s)"
            .formatted(
                syntax().quote(staging.table().name() + "_i"),
                syntax().quote(staging.table()),
                names(fields.subList(fields.size() - 2, fields.size()))));
  }

  /** Drops a table that exists, for good. */
  default String dropTable(TableName table) {
    return "DROP TABLE " + syntax().quote(table);
  }

  /**
   * Removes all rows. Until the commit, and in older snapshots after it, readers still see them.
   */
  default String deleteAll(TableName table) {
    return "DELETE FROM " + syntax().quote(table);
  }

  /** Inserts from a query, keeping the values given for identity columns. */
  default String insert(Load load, String query) {
    return "INSERT INTO %s (%s) %s"
        .formatted(syntax().quote(load.table()), names(load.fields()), query);
  }

  /** Updates the rows whose key a query has. The load has at least one value. */
  default String update(Load load, String query) {
    return merge(load, query, false);
  }

  /**
   * Updates the rows whose key a query has, and inserts the query's other rows. The key is one of
   * the target's unique keys; a clash on another is an error.
   */
  default List<String> upsert(Load load, String query) {
    return List.of(merge(load, query, true));
  }

  /**
   * The load's fields as its statements for a row take them: each once, in the order of the
   * parameters. A field may have another binding here, of the same type.
   */
  default List<Load.Field> parameters(Load load) {
    return load.fields();
  }

  /** As {@link #upsert}, in two steps that need no index on the key. */
  default List<String> updateThenInsert(Load load, String query) {
    String missing =
        "SELECT %s FROM (%s) s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
            .formatted(
                each(load.fields(), "s.%s", ", "),
                query,
                syntax().quote(load.table()),
                keysMatch(load));
    return load.values().isEmpty()
        ? List.of(insert(load, missing))
        : List.of(update(load, query), insert(load, missing));
  }

  /** Deletes the rows whose key a query has. The query may read the same table. */
  default String delete(Load load, String query) {
    return "DELETE FROM %s WHERE (%s) IN (%s)"
        .formatted(syntax().quote(load.table()), names(load.key()), query);
  }

  /**
   * The condition that a field of the target's row {@code t} is not exactly that of the staged row
   * {@code s}, whatever the collation. NULL equals NULL. If in doubt, it holds.
   */
  default String differs(Load.Field field) {
    return each(
        List.of(field),
        "(t.%1$s <> s.%1$s OR (t.%1$s IS NULL AND s.%1$s IS NOT NULL) OR (t.%1$s IS NOT NULL AND s.%1$s IS NULL))",
        "");
  }

  /**
   * An expression of the fields' plain names, never NULL, that is equal only for rows with exactly
   * equal values. With none, a mirror writes all the rows of a table that has no key.
   */
  default Optional<String> rowDigest(List<Load.Field> fields) {
    return Optional.empty();
  }

  /**
   * Readies a filled staging table for looking up the target's keys in it, outside a transaction. A
   * failure only costs time.
   */
  default Optional<String> prepareToMatch(Load staging, List<Load.Field> key) {
    return Optional.of(
        "CREATE INDEX %s ON %s (%s)"
            .formatted(
                syntax().quote(staging.table().name() + "_k"),
                syntax().quote(staging.table()),
                names(key)));
  }

  /** The condition that the target's row {@code t} has the key of the staged row {@code s}. */
  default String keysMatch(Load load) {
    return each(load.key(), "t.%1$s = s.%1$s", " AND ");
  }

  /**
   * For a key field whose column takes different texts for equal, as by letter case or trailing
   * spaces: an expression of its quoted name that tells them apart, and that MIN can order.
   */
  default Optional<String> exactKey(Load.Field field) {
    return Optional.empty();
  }

  /**
   * Keeps other writers from a table until the transaction ends. Loads take turns by it where their
   * {@linkplain Loading#stagingSchema table of runs} is not beside the target.
   */
  default String lockTable(TableName table) {
    return "LOCK TABLE " + syntax().quote(table) + " IN EXCLUSIVE MODE";
  }

  /** A query of one table that also locks its rows until the transaction ends, and waits to. */
  default String lockRows(String query) {
    return query + " FOR UPDATE";
  }

  /** As {@link #lockRows}, but leaves out the rows that another transaction has locked. */
  default String lockFreeRows(String query) {
    return lockRows(query) + " SKIP LOCKED";
  }

  /** An expression for one character of a text, counted from 1. */
  default String characterAt(String text, int place) {
    return "SUBSTR(" + text + ", " + place + ", 1)";
  }

  /** Inserts a row, keeping the values given for identity columns. */
  default String insertRow(Load load) {
    return insert(
        load,
        load.fields().stream()
            .map(field -> field.binding().parameter())
            .collect(joining(", ", "VALUES (", ")")));
  }

  /** As {@link #update}, for a row. */
  default String updateRow(Load load) {
    return "UPDATE %s SET %s WHERE %s"
        .formatted(
            syntax().quote(load.table()),
            equations(load.values(), ", "),
            equations(load.key(), " AND "));
  }

  /**
   * As {@link #upsert}, for a row. One batch may hold a key twice, and the later row wins.
   *
   * @throws UnavailableException if one statement cannot do that for this target
   */
  String upsertRow(Load load, Target target) throws UnavailableException;

  /** Makes the transaction check deferred constraints after each statement, if there are such. */
  default Optional<String> checkConstraintsAtOnce() {
    return Optional.empty();
  }

  /**
   * Turns the session's checks of foreign keys on or off without ending its transaction, for a
   * database that checks row by row and cannot defer. The engine turns them off only for rows that
   * no order of statements would admit, and checks those keys by query before it commits.
   */
  default Optional<String> checkForeignKeys(boolean on) {
    return Optional.empty();
  }

  /**
   * What to run once rows are inserted into a target, before the commit: such as moving the counter
   * of an identity field past the values that were loaded.
   */
  default List<String> afterInserts(Load load) {
    return List.of();
  }

  /**
   * A user's statement as it runs within a load's transaction, which it must not be able to end; or
   * nothing if it has to run outside. By default only a single query or change of rows runs within.
   */
  default Optional<String> withinTransaction(String statement) {
    String bare =
        statement.replaceAll("(?s)'(?:[^'\\\\]++|\\\\.)*+'|--[^\\n]*+|/\\*(?!!).*?\\*/", " ");
    return Optional.of(statement.strip().replaceFirst(";$", ""))
        .filter(
            sql ->
                bare.strip()
                    .matches("(?is)(select|with|insert|update|delete|merge|replace)\\b[^;]*;?"));
  }

  /** A helper: the quoted names of fields, with commas between them. */
  default String names(List<Load.Field> fields) {
    return each(fields, "%s", ", ");
  }

  /** A helper: a format, such as {@code t.%1$s = s.%1$s}, filled with each field's quoted name. */
  default String each(List<Load.Field> fields, String format, String separator) {
    return fields.stream()
        .map(field -> format.formatted(syntax().quote(field.name())))
        .collect(joining(separator));
  }

  /** A helper: the standard's MERGE from a query, which inserts too if asked. */
  default String merge(Load load, String query, boolean inserts) {
    String merge =
        "MERGE INTO %s t USING (%s) s ON (%s)"
            .formatted(syntax().quote(load.table()), query, keysMatch(load));
    if (!load.values().isEmpty()) {
      merge += " WHEN MATCHED THEN UPDATE SET " + each(load.values(), "%1$s = s.%1$s", ", ");
    }
    return inserts
        ? "%s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
            .formatted(merge, names(load.fields()), each(load.fields(), "s.%s", ", "))
        : merge;
  }

  private String equations(List<Load.Field> fields, String separator) {
    return fields.stream()
        .map(field -> syntax().quote(field.name()) + " = " + field.binding().parameter())
        .collect(joining(separator));
  }
}
