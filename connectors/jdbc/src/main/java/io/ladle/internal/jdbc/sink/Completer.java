package io.ladle.internal.jdbc.sink;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ladle.api.LadleException;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableDefinition.Reference;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Staged;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Gives a job's targets their {@link Completion}s, so that no rows land without them. That is after
 * the rows: in their transaction, or in hidden tables before their rename. Failing both, it is just
 * before staged rows are inserted. A part that a table has is left alone, so it is safe to repeat.
 */
record Completer(Link link, List<Staged<LoadPlan, LoadReceipt>> tables) {

  /** Whether a job wants more than columns and a primary key, and the dialect can make more. */
  static boolean isAsked(Link link, Options options) {
    return options.get(JdbcSinkKeys.CREATE) == JdbcSinkKeys.Creation.FULL
        && link.dialect().definitions().isPresent();
  }

  /** The table that gets a plan's completion. */
  static TableName subject(Link link, TableName target, LoadPlan.Way way, String runId)
      throws SQLException {
    return way == LoadPlan.Way.RECORDED_RENAME ? Staging.name(link, target, runId) : target;
  }

  /** Once all rows are in hidden tables whose rename will commit by itself. */
  void beforeRename() throws IOException, SQLException {
    run();
  }

  /** Outside a transaction, once the rows are staged. */
  void beforeTransaction() throws IOException, SQLException {
    if (!link.definesInTransactions()) {
      run();
    }
  }

  /** In the load's transaction, once all rows are written. */
  void afterRows() throws IOException, SQLException {
    if (link.definesInTransactions()) {
      run();
    }
  }

  private void run() throws IOException, SQLException {
    List<Staged<LoadPlan, LoadReceipt>> unfinished =
        tables.stream().filter(table -> !table.plan().completion().isEmpty()).toList();
    if (unfinished.isEmpty()) {
      return;
    }
    // A table cannot be altered while checks of its rows are pending.
    link.executeAll(link.sql().checkConstraintsAtOnce().stream().toList());
    Map<TableName, Set<String>> present = new HashMap<>();
    ListMultimap<TableName, String> warnings = ArrayListMultimap.create();
    for (Staged<LoadPlan, LoadReceipt> table : unfinished) {
      TableName name = subject(table);
      Set<String> ids = Completion.ids(dialect().read(link.connection(), find(name)));
      present.put(name, ids);
      for (Completion.Step step : table.plan().completion().steps()) {
        if (!ids.contains(step.id())) {
          make(table, step.what(), () -> attempt(step.ways()), warnings.get(name));
        }
      }
    }
    for (Staged<LoadPlan, LoadReceipt> table : unfinished) {
      TableName name = subject(table);
      for (Reference key : table.plan().completion().references()) {
        make(table, key, present.getOrDefault(name, Set.of()), warnings.get(name));
      }
      table.context().warn(warnings.get(name));
    }
  }

  private TableName subject(Staged<LoadPlan, LoadReceipt> table) throws SQLException {
    return subject(link, table.plan().table(), table.plan().way(), table.context().runId());
  }

  private void make(
      Staged<LoadPlan, LoadReceipt> child,
      Reference key,
      Set<String> present,
      List<String> warnings)
      throws SQLException {
    String what = Completion.describe(key);
    Optional<Staged<LoadPlan, LoadReceipt>> parent =
        tables.stream().filter(table -> source(table).equals(key.parent().toString())).findFirst();
    if (parent.isEmpty()) {
      warnings.add(Completion.omission(what, uncopied(key)));
      return;
    }
    boolean has = present.contains(Completion.ofReference(key.columns(), subject(parent.get())));
    boolean hidden = child.plan().way() == LoadPlan.Way.RECORDED_RENAME;
    if (has && !hidden) {
      return;
    }
    Map<String, String> names = names(parent.get(), key.parentColumns());
    if (!names.keySet().containsAll(key.parentColumns())) {
      warnings.add(
          Completion.omission(what, "the job leaves out or conceals a column that it references"));
      return;
    }
    List<String> referenced =
        key.parentColumns().stream().map(column -> names.getOrDefault(column, column)).toList();
    ForeignKey made =
        new ForeignKey(
            key.name(),
            subject(child),
            key.columns(),
            subject(parent.get()),
            referenced,
            false,
            false,
            false);
    String sql =
        "FOREIGN KEY (%s) REFERENCES %s (%s) %s"
            .formatted(
                link.quote(key.columns()),
                link.quote(made.parent()),
                link.quote(referenced),
                key.sql());
    if (!link.definesInTransactions()) {
      for (int i = 0; i < key.columns().size(); i++) {
        alignIntegers(made.child(), key.columns().get(i), made.parent(), referenced.get(i));
      }
    }
    List<String> ways = has ? List.of() : constraint(link, made.child(), key.name(), sql);
    boolean byQuery = hidden && ForeignKeyChecks.canBeSuspended(link);
    make(child, what, () -> byQuery ? addAndCheck(made, ways) : attempt(ways), warnings);
  }

  /**
   * To check a new foreign key itself, MySQL would write the table and all its indexes again.
   *
   * @param ways none if an earlier try has added the key, and perhaps has not checked it
   */
  private Optional<String> addAndCheck(ForeignKey key, List<String> ways) throws SQLException {
    ForeignKeyChecks checks = new ForeignKeyChecks(link);
    List<String> refusals = new ArrayList<>();
    checks.suspend(List.of(key), () -> attempt(ways).ifPresent(refusals::add));
    if (refusals.isEmpty()) {
      checks.verify();
    }
    return refusals.stream().findFirst();
  }

  /** MySQL wants both ends of a key to be the same kind of integer. */
  private void alignIntegers(TableName child, String column, TableName parent, String referenced)
      throws SQLException {
    TargetColumn own = column(child, column);
    TargetColumn wanted = column(parent, referenced);
    Optional<DataType> from = link.loading().bind(own, Optional.empty()).map(ColumnBinding::type);
    Optional<DataType> to = link.loading().bind(wanted, Optional.empty()).map(ColumnBinding::type);
    if (!own.declaration().equals(wanted.declaration())
        && wanted.column().typeName().contains("int")
        && from.isPresent()
        && to.filter(type -> BatchConverter.isLossless(from.get(), type)).isPresent()) {
      new Alternatives(link, dialect()::isRefusal)
          .run(List.of(link.loading().retype(link.connection(), child, own, wanted.declaration())));
    }
  }

  private TargetColumn column(TableName table, String name) throws SQLException {
    return columns(table).stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow(() -> StagingLayout.setback(table, "it was altered while the job ran"));
  }

  private List<TargetColumn> columns(TableName table) throws SQLException {
    return link.loading().describe(link.connection(), find(table)).columns();
  }

  private static String source(Staged<LoadPlan, LoadReceipt> table) {
    return table.options().find(JdbcSinkKeys.SOURCE).orElse(table.plan().completion().source());
  }

  /** A table that an earlier run made has no completion. */
  private Map<String, String> names(Staged<LoadPlan, LoadReceipt> parent, List<String> columns)
      throws SQLException {
    Completion completion = parent.plan().completion();
    if (!completion.source().isEmpty()) {
      return completion.names();
    }
    return ColumnNames.pair(
        columns, columns(subject(parent)).stream().map(TargetColumn::name).toList());
  }

  /** Makes one part, or gives the reason why the database cannot have it. */
  @FunctionalInterface
  private interface Making {
    Optional<String> run() throws SQLException;
  }

  private Optional<String> attempt(List<String> ways) throws SQLException {
    Alternatives.Outcome outcome = new Alternatives(link, dialect()::isRefusal).run(ways);
    return outcome.error().map(last -> outcome.reason());
  }

  private void make(
      Staged<LoadPlan, LoadReceipt> table, String what, Making making, List<String> warnings)
      throws SQLException {
    try {
      Optional<String> refusal = making.run();
      if (refusal.isPresent()) {
        warnings.add(Completion.omission(what, withTargets(refusal.get())));
      }
    } catch (SQLException e) {
      if (!link.loading().isRowFault(e)) {
        throw e;
      }
      throw new LadleException(
          "cannot load %s: its rows break %s: %s\nCorrect them, or set \"create\": true for tables with only a primary key."
              .formatted(table.plan().table(), what, withTargets(String.valueOf(e.getMessage()))),
          e);
    }
  }

  /** A message with the targets' names in the place of those of hidden tables. */
  private String withTargets(String message) throws SQLException {
    String shown = message;
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      shown = shown.replace(subject(table).name(), table.plan().table().name());
    }
    return shown;
  }

  /** The ways to add a constraint: with its name, or with another if that is taken. */
  static List<String> constraint(Link link, TableName table, String name, String sql) {
    String add = "ALTER TABLE " + link.quote(table) + " ADD ";
    return List.of(add + "CONSTRAINT " + link.quote(name) + " " + sql, add + sql);
  }

  static String uncopied(Reference key) {
    return "the job does not copy " + key.parent();
  }

  private Table find(TableName table) throws SQLException {
    return link.find(table).orElseThrow(() -> StagingLayout.setback(table, RunTable.GIVEN_UP));
  }

  private Definitions dialect() {
    return link.dialect().definitions().orElseThrow();
  }
}
