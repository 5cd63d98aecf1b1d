package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Changes a target by some of its staged rows, and counts those that had no effect.
 *
 * @param byIndex whether an upsert may rely on a unique index
 * @param distinct whether it is known that no two staged rows have one key
 */
record Changes(Link link, StagingLayout layout, LoadMode mode, boolean byIndex, boolean distinct) {
  /**
   * What applying some rows did.
   *
   * @param skipped how many a trigger dropped, or an update matched to no row, or a mirror found as
   *     they are
   * @param counted whether the statements' own counts show that all the rows were there
   */
  record Effect(long skipped, boolean counted) {}

  /** Throws if the run's rows cannot be applied, whatever the target holds. */
  void check(Staging staging, String all) throws SQLException {
    if (mode == LoadMode.MIRROR && !distinct && !layout.load().key().isEmpty()) {
      new Differences(link, layout, staging).requireDistinct(all);
    }
  }

  /** Updates the rows whose keys a query has. */
  void update(Load load, Staging staging, String query) throws SQLException {
    if (mode == LoadMode.MIRROR) {
      new Differences(link, layout, staging).update(load, query);
    } else {
      link.execute(link.sql().update(load, query));
    }
  }

  /**
   * Applies the staged rows that meet a condition.
   *
   * @param all the condition for all the run's rows
   * @param rows how many there are
   */
  Effect apply(Load load, Staging staging, String all, String condition, long rows)
      throws SQLException {
    LoadSql sql = link.sql();
    if (mode == LoadMode.MIRROR) {
      Differences differences = new Differences(link, layout, staging);
      long written = 0;
      if (rows > 0) {
        written =
            load.key().isEmpty()
                ? differences.insertLacking(load, all, condition)
                : differences.apply(load, rounds(load, staging, condition).get(0), rows);
      }
      return new Effect(Math.max(0, rows - written), true);
    }
    if (!mode.isKeyed()) {
      String query = staging.select(link, sql.names(load.fields()), condition);
      long skipped = Math.max(0, rows - link.execute(sql.insert(load, query)));
      return new Effect(skipped, skipped == 0);
    }
    boolean unique = layout.hasUniqueKey();
    long changed = 0;
    List<String> rounds = rounds(load, staging, condition);
    for (int round = 0; round < rounds.size(); round++) {
      String query = rounds.get(round);
      List<String> statements = statements(load, query);
      boolean updatesFirst = statements.equals(sql.updateThenInsert(load, query));
      long count = 0;
      for (String statement : statements) {
        count += link.execute(statement);
        if (updatesFirst && unique && count >= rows) {
          // No row is left to insert.
          break;
        }
      }
      changed += round == 0 ? count : 0;
    }
    if (unique && changed >= rows) {
      return new Effect(0, changed == rows);
    }
    // A row that a later one with its key supersedes is not skipped.
    boolean oneChangePerKey = unique && !load.values().isEmpty();
    long dropped = oneChangePerKey ? keys(load, staging, condition) - changed : 0;
    long unmatched =
        oneChangePerKey && mode == LoadMode.UPSERT ? 0 : rows - matched(load, staging, condition);
    return new Effect(Math.max(0, Math.max(dropped, unmatched)), false);
  }

  /** The queries to apply in turn. Each gives a key at most once, and the first gives every key. */
  List<String> rounds(Load keyed, Staging staging, String condition) throws SQLException {
    if (PartialRows.areIn(layout)) {
      return new PartialRows(link, layout, staging).rounds(keyed, condition);
    }
    // With no index on the target's side, MySQL joins quickly only to rows that it has sorted out.
    List<String> key = keyed.key().stream().map(Load.Field::name).toList();
    boolean indexed = !layout.primaryKey().isEmpty() && key.containsAll(layout.primaryKey());
    return List.of(
        (distinct && indexed) || mode == LoadMode.MIRROR
            ? staging.select(link, link.sql().names(keyed.fields()), condition)
            : staging.lastOfEachKey(link, keyed, condition));
  }

  private List<String> statements(Load load, String query) {
    if (mode == LoadMode.UPDATE) {
      return List.of(link.sql().update(load, query));
    }
    return byIndex ? link.sql().upsert(load, query) : link.sql().updateThenInsert(load, query);
  }

  private long keys(Load load, Staging staging, String condition) throws SQLException {
    String keys = staging.select(link, "DISTINCT " + link.sql().names(load.key()), condition);
    return link.numbers("SELECT COUNT(*) FROM (" + keys + ") s")[0];
  }

  private long matched(Load load, Staging staging, String condition) throws SQLException {
    String query =
        "SELECT COUNT(*) FROM %s s WHERE (%s) AND EXISTS (SELECT 1 FROM %s t WHERE %s)"
            .formatted(
                link.quote(staging.load().table()),
                condition,
                link.quote(load.table()),
                link.sql().keysMatch(load));
    return link.numbers(query)[0];
  }

  /**
   * How many staged rows of each attempt have a key that the target lacks. It tells nothing to an
   * account that may not read the target.
   */
  Map<Long, Long> lacking(Load keyed, Staging staging, String condition) throws SQLException {
    String query =
        "SELECT s.%1$s, COUNT(*) FROM %2$s s WHERE (%3$s) AND NOT EXISTS (SELECT 1 FROM %4$s t WHERE %5$s) GROUP BY s.%1$s"
            .formatted(
                link.quote(staging.attempt()),
                link.quote(staging.load().table()),
                condition,
                link.quote(keyed.table()),
                link.sql().keysMatch(keyed));
    Map<Long, Long> counts = new HashMap<>();
    Savepoint before = link.connection().setSavepoint();
    try (Statement statement = link.connection().createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        counts.put(rows.getLong(1), rows.getLong(2));
      }
    } catch (SQLException e) {
      // Class 42 holds the broken access rules.
      if (!String.valueOf(e.getSQLState()).startsWith("42")) {
        throw e;
      }
      link.connection().rollback(before);
    }
    return counts;
  }
}
