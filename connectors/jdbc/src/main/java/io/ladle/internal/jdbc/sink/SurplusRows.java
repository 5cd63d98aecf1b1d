package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Risk;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The rows of a mirror's target that its source no longer has, and their deletion. No foreign key's
 * rule is left to act: it would change rows that the source has, or a table outside the job.
 */
final class SurplusRows {
  private final Link link;
  private final StagingLayout layout;
  private final Load load;
  private final MirrorScope scope;
  private final StagedRows staged;
  private final String table;
  private final long untraced;
  private List<ForeignKey> children = List.of();
  private long left;
  private long count;

  /**
   * Gets ready.
   *
   * @param untraced the number of the input's bad rows whose keys are not known
   */
  SurplusRows(
      Link link, StagingLayout layout, MirrorScope scope, StagedRows staged, long untraced) {
    this.untraced = untraced;
    this.link = link;
    this.layout = layout;
    this.scope = scope;
    this.staged = staged;
    load = layout.load();
    table = link.quote(load.table());
    if (!scope.changesOnly()) {
      staged.keepBadKeys();
    }
  }

  /** How many there are, once {@link #deleteUnreferenced} has run. */
  long count() {
    return count;
  }

  /** Counts some more, or throws if the run may not delete them. */
  private void admit(long rows) {
    scope.guard(load.table(), rows);
    if (rows > 0 && untraced > 0 && !scope.changesOnly()) {
      throw new LadleException(
          "cannot load %s: it has %d rows that the input lacks, but they may be among the input's %d bad rows, whose keys are not known. Run the job without \"rejects\" to see the first. To delete them all the same, %s"
              .formatted(load.table(), rows, untraced, Risk.GAPS.consent()));
    }
    count += rows;
  }

  /**
   * Before rows are written: deletes those that nothing references, to free their unique values.
   */
  void deleteUnreferenced() throws SQLException {
    long deletes = staged.countDeletes();
    if (load.key().isEmpty()) {
      deleteCopies();
      return;
    }
    if (scope.changesOnly() && deletes == 0) {
      return;
    }
    deleteKeyless();
    left = link.numbers(select("COUNT(*)", isSurplus()))[0];
    admit(left);
    if (left == 0) {
      return;
    }
    Table found = link.find(load.table()).orElseThrow();
    List<TableName> unseen = link.loading().indirectChildren(link.connection(), found);
    if (!unseen.isEmpty()) {
      throw referenced(unseen.get(0).toString());
    }
    children = ForeignKey.to(link, load.table());
    if (!Emptying.isBlind(link, found)) {
      StringJoiner free = new StringJoiner(" AND ").add(isSurplus());
      children.forEach(key -> free.add("NOT " + hasChild(key, "1 = 1")));
      left -= link.execute(link.sql().delete(load, keys(free.toString())));
    }
  }

  /**
   * Once all the job's rows are written, and the surplus of later tables is gone: deletes the rest.
   *
   * @param others those of the job's other mirrors, by table
   */
  void deleteRest(Map<TableName, SurplusRows> others, ForeignKeyChecks checks)
      throws IOException, SQLException {
    if (left <= 0) {
      return;
    }
    boolean cycle = false;
    for (ForeignKey key : children) {
      Optional<SurplusRows> child =
          Optional.ofNullable(others.get(key.child())).filter(rows -> rows.left > 0);
      String stays = child.map(rows -> "NOT " + rows.isAmongSurplus()).orElse("1 = 1");
      if (link.numbers(select("COUNT(*)", isSurplus() + " AND " + hasChild(key, stays)))[0] > 0) {
        throw referenced(key.child().toString());
      }
      if (child.isPresent()) {
        cycle |= !child.get().release(key);
      }
    }
    String keys = keys(isSurplus());
    if (!cycle
        && Emptying.isBlind(link, link.find(load.table()).orElseThrow())
        && link.loading().areReferenced(link.connection(), load.table(), keyNames(), keys)) {
      throw referenced("a table that this account cannot see");
    }
    String delete = link.sql().delete(load, keys);
    if (cycle && ForeignKeyChecks.canBeSuspended(link)) {
      checks.suspend(List.of(), () -> link.execute(delete));
    } else {
      link.execute(delete);
    }
    left = 0;
  }

  /** Has these rows let go of their parents, and tells whether they could. */
  private boolean release(ForeignKey key) throws SQLException {
    List<Load.Field> nullable =
        load.values().stream()
            .filter(field -> key.columns().contains(field.name()))
            .filter(field -> field.column().column().nullable())
            .toList();
    if (nullable.isEmpty()) {
      return false;
    }
    Load cleared =
        new Load(
            load.table(),
            false,
            Stream.concat(nullable.stream(), load.key().stream()).toList(),
            load.key());
    String values = link.sql().each(nullable, "NULLIF(t.%1$s, t.%1$s) AS %1$s", ", ");
    link.execute(link.sql().update(cleared, select(values + ", " + ownKey(), isSurplus())));
    return true;
  }

  /** The condition that the target's row {@code t} is one of them. */
  String isSurplus() {
    String lacking = "NOT " + staged.hasKey() + " AND " + scope.sql();
    if (scope.changesOnly()) {
      return staged.deletesKey() + " AND " + lacking;
    }
    // In a run of all rows, the marked keys are those of bad rows.
    return staged.hasDeletes() ? lacking + " AND NOT " + staged.deletesKey() : lacking;
  }

  /** The same, for the row {@code c}. */
  private String isAmongSurplus() {
    return "EXISTS (SELECT 1 FROM (%s) d WHERE %s)"
        .formatted(keys(isSurplus()), link.sql().each(load.key(), "d.%1$s = c.%1$s", " AND "));
  }

  private String hasChild(ForeignKey key, String condition) {
    StringJoiner match = new StringJoiner(" AND ");
    for (int i = 0; i < key.columns().size(); i++) {
      match.add(
          "c.%s = t.%s"
              .formatted(link.quote(key.columns().get(i)), link.quote(key.parentColumns().get(i))));
    }
    return "EXISTS (SELECT 1 FROM %s c WHERE %s AND %s)"
        .formatted(link.quote(key.child()), match, condition);
  }

  /**
   * A unique key may hold NULL, by which no statement finds a row again. The input's never does.
   */
  private void deleteKeyless() throws SQLException {
    List<Load.Field> nullable =
        load.key().stream()
            .filter(field -> !layout.primaryKey().contains(field.name()))
            .filter(field -> field.column().column().nullable())
            .toList();
    if (!nullable.isEmpty() && !scope.changesOnly()) {
      deleteWhere("(" + link.sql().each(nullable, "%s IS NULL", " OR ") + ")");
    }
  }

  /**
   * With no key: deletes all copies of each row that the target has too often, or else all rows.
   */
  private void deleteCopies() throws SQLException {
    Optional<String> digest = link.sql().rowDigest(load.fields());
    if (digest.isEmpty()) {
      deleteWhere("1 = 1");
      return;
    }
    deleteWhere(
        ("%1$s IN (SELECT ladle_digest FROM (SELECT ladle_digest FROM ("
                + "SELECT %1$s AS ladle_digest, 1 AS ladle_count FROM %2$s WHERE %3$s UNION ALL %4$s"
                + ") u GROUP BY ladle_digest HAVING SUM(ladle_count) > 0) d)")
            .formatted(digest.get(), table, scope.sql(), staged.query(digest.get() + ", -1")));
  }

  private void deleteWhere(String condition) throws SQLException {
    String rows = " FROM %s WHERE %s AND %s".formatted(table, scope.sql(), condition);
    long found = link.numbers("SELECT COUNT(*)" + rows)[0];
    admit(found);
    if (found > 0) {
      for (ForeignKey key : ForeignKey.to(link, load.table())) {
        if (key.cascades()) {
          throw referenced(key.child().toString());
        }
      }
      link.execute("DELETE" + rows);
    }
  }

  private LadleException referenced(String child) {
    return new LadleException(
        "cannot load %s: %s references rows that the source no longer has; mirror that table in the same job, delete the referencing rows first, or use the mode upsert, which keeps them"
            .formatted(load.table(), child));
  }

  private List<String> keyNames() {
    return load.key().stream().map(Load.Field::name).toList();
  }

  private String ownKey() {
    return link.sql().each(load.key(), "t.%s", ", ");
  }

  private String keys(String condition) {
    return select(ownKey(), condition);
  }

  private String select(String what, String condition) {
    return "SELECT %s FROM %s t WHERE %s".formatted(what, table, condition);
  }
}
