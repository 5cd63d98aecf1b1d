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
import io.ladle.api.table.JointSink.Staged;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Gives a job's targets their {@link Completion}s, so that no rows land without them. That is after
 * the rows and in their transaction; or, where DDL commits by itself, just before it. A part that a
 * table has is left alone, so it is safe to repeat.
 */
record Completer(Link link, List<Staged<LoadPlan, LoadReceipt>> tables) {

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
      TableName name = table.plan().table();
      Set<String> ids = Completion.ids(dialect().read(link.connection(), find(name)));
      present.put(name, ids);
      for (Completion.Step step : table.plan().completion().steps()) {
        if (!ids.contains(step.id())) {
          make(name, step.what(), step.ways(), warnings.get(name));
        }
      }
    }
    for (Staged<LoadPlan, LoadReceipt> table : unfinished) {
      TableName name = table.plan().table();
      for (Reference key : table.plan().completion().references()) {
        make(name, key, present.getOrDefault(name, Set.of()), warnings.get(name));
      }
      table.context().warn(warnings.get(name));
    }
  }

  private void make(TableName child, Reference key, Set<String> present, List<String> warnings)
      throws SQLException {
    String what = Completion.describe(key);
    Optional<LoadPlan> parent =
        tables.stream()
            .filter(table -> source(table).equals(key.parent().toString()))
            .map(Staged::plan)
            .findFirst();
    if (parent.isEmpty()) {
      warnings.add(Completion.omission(what, uncopied(key)));
      return;
    }
    if (present.contains(Completion.ofReference(key.columns(), parent.get().table()))) {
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
    String sql =
        "FOREIGN KEY (%s) REFERENCES %s (%s) %s"
            .formatted(
                link.quote(key.columns()),
                link.quote(parent.get().table()),
                link.quote(referenced),
                key.sql());
    if (!link.definesInTransactions()) {
      for (int i = 0; i < key.columns().size(); i++) {
        alignIntegers(child, key.columns().get(i), parent.get().table(), referenced.get(i));
      }
    }
    make(child, what, constraint(link, child, key.name(), sql), warnings);
  }

  /** MySQL wants both ends of a key to be the same kind of integer. The child has no rows yet. */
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
  private Map<String, String> names(LoadPlan parent, List<String> columns) throws SQLException {
    if (!parent.completion().source().isEmpty()) {
      return parent.completion().names();
    }
    return ColumnNames.pair(
        columns, columns(parent.table()).stream().map(TargetColumn::name).toList());
  }

  private void make(TableName table, String what, List<String> ways, List<String> warnings)
      throws SQLException {
    try {
      Alternatives.Outcome outcome = new Alternatives(link, dialect()::isRefusal).run(ways);
      if (!outcome.worked()) {
        warnings.add(Completion.omission(what, outcome.reason()));
      }
    } catch (SQLException e) {
      if (!link.loading().isRowFault(e)) {
        throw e;
      }
      throw new LadleException(
          "cannot load %s: its rows break %s: %s\nCorrect them, or set \"create\": true for tables with only a primary key."
              .formatted(table, what, e.getMessage()),
          e);
    }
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
