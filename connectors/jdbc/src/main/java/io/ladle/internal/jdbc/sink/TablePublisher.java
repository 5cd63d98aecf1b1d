package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Lists;
import io.ladle.api.dialect.TableName;
import io.ladle.api.position.Move;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Applies the staged rows of a job's tables, moves their positions and records their outcomes, in
 * one transaction. A try that fails in a way that may pass is repeated, and the records tell the
 * next whether its commit took effect.
 */
final class TablePublisher {
  /** How closely a try looks at the rows. */
  private enum Care {
    ALL_AT_ONCE,
    ALL_AT_ONCE_IN_ANY_ORDER,
    SIFT,
    SIFT_WITH_DEFERRED_CONSTRAINTS
  }

  private final JdbcDatabase database;
  private final List<Staged<LoadPlan, LoadReceipt>> tables;

  private final String whole;
  private Care care = Care.ALL_AT_ONCE;
  private String subject;
  private boolean prepared;

  TablePublisher(JdbcDatabase database, List<Staged<LoadPlan, LoadReceipt>> tables) {
    this.database = database;
    // Jobs that share tables must take their locks in one order.
    this.tables =
        tables.stream()
            .sorted(Comparator.comparing(table -> table.plan().table().toString()))
            .toList();

    whole = tables.size() == 1 ? tables.get(0).plan().table().toString() : "the tables";
    subject = whole;
  }

  void publish() throws IOException {
    Retries.repeat(tables.get(0).context(), this::connectAndPublish);
  }

  /** Applies rows that one session has staged in its own tables. Only that session can try. */
  void publish(Link link, RowSearch.Work commit) throws IOException {
    try {
      link.connection().commit();
      prepareToMatch(link);
      boolean done = false;
      while (!done) {
        done = apply(link, commit);
      }
    } catch (SQLException e) {
      throw database.failure("cannot load " + subject, e);
    }
  }

  private void connectAndPublish() throws IOException {
    try (JdbcSession session = database.open(tables.get(0).context())) {
      Link link = Link.of(database, session.connection());
      for (Staged<LoadPlan, LoadReceipt> table : tables) {
        if (table.context().move().isPresent()) {
          new PositionTable(link, table.plan().table()).createIfAbsent();
        }
      }
      UserStatements statements = UserStatements.of(link, tables);
      if (!prepared && isUndecided(link)) {
        statements.runAhead();
        new Completer(link, tables).beforeTransaction();
        prepared = true;
      }
      prepareToMatch(link);
      boolean done = false;
      while (!done) {
        done = !claim(link) || apply(link, link.connection()::commit);
      }
      statements.runBehind(tables.get(0).context());
    } catch (SQLException e) {
      throw database.failure("cannot load " + subject, e);
    }
  }

  private void prepareToMatch(Link link) throws SQLException {
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      if (table.plan().mirror() != null) {
        new TableLoad(link, table).prepareToMatch();
      }
    }
  }

  private boolean isUndecided(Link link) throws SQLException {
    Staged<LoadPlan, LoadReceipt> any = tables.get(0);
    return new RunTable(link, any.plan().table())
        .read(any.context().runId(), RunTable.Entry.OUTCOME)
        .isEmpty();
  }

  /**
   * Starts the transaction with the records of its success, unless the rows have landed already.
   */
  private boolean claim(Link link) throws SQLException {
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      Optional<RunTable.Row> earlier =
          new RunTable(link, table.plan().table())
              .claim(table.context().runId(), RunTable.Entry.OUTCOME, RunTable.PUBLISHED);
      if (earlier.isPresent()) {
        if (earlier.get().detail().equals(RunTable.PUBLISHED)) {
          return false;
        }
        throw StagingLayout.setback(table.plan(), RunTable.GIVEN_UP);
      }
    }
    return true;
  }

  /** Ends the transaction: true if it committed, false if a try with more care should follow. */
  private boolean apply(Link link, RowSearch.Work commit) throws IOException, SQLException {
    Map<TableName, TableLoad> loads = begin(link);
    UserStatements statements = UserStatements.of(link, tables);
    statements.runBefore();
    List<LoadOrder.Step> order = order(link, loads);
    List<ForeignKey> ahead = order.stream().flatMap(step -> step.ahead().stream()).toList();
    if (ahead.stream().anyMatch(ForeignKey::deferrable)) {
      link.execute("SET CONSTRAINTS ALL DEFERRED");
    }
    ForeignKeyChecks checks = new ForeignKeyChecks(link);
    Set<TableName> emptied =
        tables.stream()
            .filter(table -> JdbcSinkKeys.empties(table.options()))
            .map(table -> table.plan().table())
            .collect(Collectors.toSet());
    if (!emptied.isEmpty()) {
      Emptying emptying = new Emptying(link, checks);
      loads.forEach((name, load) -> emptying.expect(name, load.query()));
      for (Staged<LoadPlan, LoadReceipt> table : tables) {
        ReplacedRange.of(link, table.plan().table(), table.options()).ifPresent(emptying::limit);
      }
      emptying.run(
          order.stream()
              .filter(step -> emptied.contains(step.table()))
              .map(step -> of(loads, step).layout())
              .toList());
    }
    if (care == Care.SIFT_WITH_DEFERRED_CONSTRAINTS) {
      link.executeAll(link.sql().checkConstraintsAtOnce().stream().toList());
    }
    boolean committing = false;
    try {
      write(link, loads, order, checks);
      committing = true;
      new Completer(link, tables).afterRows();
      statements.runAfter(tables.get(0).context());
      commit.run();
      return true;
    } catch (SQLException e) {
      // Checking at once would refuse the good rows of a cycle.
      boolean deferred = committing && ahead.isEmpty();
      if (!link.loading().isRowFault(e)
          || !link.recover()
          || !takeMoreCare(link, loads.values(), deferred)) {
        throw e;
      }
      return false;
    }
  }

  private Map<TableName, TableLoad> begin(Link link) throws IOException, SQLException {
    Map<TableName, TableLoad> loads = new LinkedHashMap<>();
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      TableName name = table.plan().table();
      table.context().forgetRejects();
      loads.put(name, new TableLoad(link, table));
      if (table.plan().mode() != LoadMode.APPEND) {
        RunTable.takeTurn(link, name, link.sessionSchema().isEmpty());
      }
      Optional<Move> move = table.context().move();
      if (move.isPresent()) {
        new PositionTable(link, name).apply(move.get(), false);
        new RunTable(link, name).forgetSettled(move.get().expected());
      }
    }
    return loads;
  }

  private static List<LoadOrder.Step> order(Link link, Map<TableName, TableLoad> loads)
      throws SQLException {
    List<ForeignKey> keys = new ArrayList<>();
    if (loads.size() > 1) {
      for (TableName table : loads.keySet()) {
        keys.addAll(ForeignKey.from(link, table));
      }
    }
    return LoadOrder.of(
        loads.keySet(),
        keys,
        key -> Objects.requireNonNull(loads.get(key.child())).canPrecede(key));
  }

  private void write(
      Link link,
      Map<TableName, TableLoad> loads,
      List<LoadOrder.Step> order,
      ForeignKeyChecks checks)
      throws IOException, SQLException {
    Map<TableName, String> unchanged = new LinkedHashMap<>();
    loads.forEach((name, load) -> load.unchanged().ifPresent(rows -> unchanged.put(name, rows)));
    for (TableLoad load : loads.values()) {
      load.checkChildren(unchanged);
    }
    Map<TableName, SurplusRows> surplus = new LinkedHashMap<>();
    for (LoadOrder.Step step : Lists.reverse(order)) {
      of(loads, step).surplus().ifPresent(rows -> surplus.put(step.table(), rows));
    }
    for (Map.Entry<TableName, SurplusRows> table : surplus.entrySet()) {
      subject = table.getKey().toString();
      table.getValue().deleteUnreferenced();
    }
    for (LoadOrder.Step step : order) {
      subject = step.table().toString();
      List<ForeignKey> ahead = new ArrayList<>(step.ahead());
      if (care == Care.ALL_AT_ONCE_IN_ANY_ORDER) {
        ForeignKey.from(link, step.table()).stream().filter(ForeignKey::isLoop).forEach(ahead::add);
      }
      of(loads, step).write(ahead, care.compareTo(Care.SIFT) >= 0, checks);
    }
    for (LoadOrder.Step step : order) {
      subject = step.table().toString();
      of(loads, step).finish();
    }
    for (Map.Entry<TableName, SurplusRows> table : surplus.entrySet()) {
      subject = table.getKey().toString();
      table.getValue().deleteRest(surplus, checks);
    }
    subject = whole;
    checks.verify();
  }

  /** After some row's fault: whether a try with more care could get past it, or tell the row. */
  private boolean takeMoreCare(Link link, Collection<TableLoad> loads, boolean deferred)
      throws SQLException {
    if (care == Care.ALL_AT_ONCE && ForeignKeyChecks.canBeSuspended(link)) {
      for (TableLoad load : loads) {
        if (load.referencesItself()) {
          care = Care.ALL_AT_ONCE_IN_ANY_ORDER;
          return true;
        }
      }
    }
    Care next = deferred ? Care.SIFT_WITH_DEFERRED_CONSTRAINTS : Care.SIFT;
    if (next.compareTo(care) <= 0) {
      return false;
    }
    care = next;
    for (TableLoad load : loads) {
      load.index();
    }
    return true;
  }

  private static TableLoad of(Map<TableName, TableLoad> loads, LoadOrder.Step step) {
    return Objects.requireNonNull(loads.get(step.table()));
  }
}
