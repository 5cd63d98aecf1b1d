package io.ladle.internal.jdbc.source;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.table.JobTable;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.table.TableSource;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.split.SplitQueries;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The tables that a job's patterns pick, on one snapshot. */
final class PickedTables implements TableSource.Tables<ReadPlan, SplitQueries> {
  private final JdbcDatabase database;

  private final JdbcSession session;
  private final List<JobTable> all;
  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private final Map<Optional<Table>, Options> keys = new LinkedHashMap<>();
  private final ReadSessions sessions;
  private final Options options;
  private final ReadState state;
  private int splits;

  private PickedTables(
      JdbcDatabase database,
      ReadSessions sessions,
      Options options,
      JdbcSession session,
      PlanContext context)
      throws SQLException, IOException {
    this.database = database;
    this.session = session;
    this.sessions = sessions;
    this.options = options;
    all = pick(options, context);
    for (JobTable taken : all.stream().filter(JobTable::taken).toList()) {
      Table table =
          database
              .dialect()
              .catalog()
              .find(session.connection(), taken.name())
              .orElseThrow(
                  () ->
                      new LadleException(
                          taken.name() + " was dropped as the job started; run the job again"));
      tables.put(taken.name(), table);
      keys.put(Optional.of(table), taken.keys());
    }
    state = new ReadState(database, session, context, tables.size() < all.size());
  }

  static PickedTables open(
      JdbcDatabase database, ReadSessions sessions, Options options, PlanContext context)
      throws IOException {
    JdbcSession session = ReadSessions.open(database, context);
    boolean opened = false;
    try {
      PickedTables picked = new PickedTables(database, sessions, options, session, context);
      opened = true;
      return picked;
    } catch (SQLException e) {
      throw database.failure("cannot read the tables", e);
    } finally {
      if (!opened) {
        session.close();
      }
    }
  }

  private List<JobTable> pick(Options options, PlanContext context) throws SQLException {
    Catalog catalog = database.dialect().catalog();
    Connection connection = session.connection();
    TableNames names = new TableNames(database.dialect());
    Optional<String> home =
        Optional.ofNullable(
            connection.getSchema() == null ? connection.getCatalog() : connection.getSchema());
    List<TablePatterns.Candidate> candidates = new ArrayList<>();
    List<Table> forbidden = catalog.listForbidden(connection);
    for (Table table : Iterables.concat(catalog.list(connection), forbidden)) {
      TableName name = table.name();
      boolean atHome = name.schema() == null || home.equals(Optional.of(name.schema()));
      List<String> spellings =
          atHome
              ? List.of(names.write(new TableName(null, name.name())), names.write(name))
              : List.of(names.write(name));
      boolean ordinary = TableNames.isOrdinary(table);

      candidates.add(new TablePatterns.Candidate(name, spellings, atHome, ordinary));
    }
    candidates.sort(Comparator.comparing(candidate -> candidate.name().toString()));
    List<JobTable> matched = TablePatterns.select(options, candidates, context);
    List<String> unreadable =
        forbidden.stream()
            .map(Table::name)
            .filter(matched.stream().map(JobTable::name).collect(Collectors.toSet())::contains)
            .map(name -> TextNode.valueOf(names.write(name)).toString())
            .toList();
    if (!unreadable.isEmpty()) {
      throw context.invalid(
          "tables",
          "picks tables that this account may not read. Grant it SELECT on them and USAGE on their"
              + " schema, or leave them out with \"tables\": {\"include\": ..., \"exclude\": "
              + unreadable
              + "}");
    }
    return matched;
  }

  @Override
  public Optional<List<JobTable>> all() {
    return Optional.of(all);
  }

  @Override
  public List<TableName> names() {
    return List.copyOf(tables.keySet());
  }

  @Override
  public void begin(Map<TableName, PositionTracker> positions) throws IOException {
    try {
      state.begin(
          sessions, options, keys, table -> table.map(found -> positions.get(found.name())));
    } catch (SQLException e) {
      throw database.failure("cannot read the tables", e);
    }
  }

  @Override
  public SourcePlan<ReadPlan, SplitQueries> plan(TableName name, PlanContext context)
      throws IOException {
    Optional<Table> table = Optional.of(Objects.requireNonNull(tables.get(name)));
    try {
      SourcePlan<ReadPlan, SplitQueries> plan =
          new ReadPlanner(database, Objects.requireNonNull(keys.get(table)), context)
              .plan(session, table, state);
      splits += plan.splits().size();
      return plan;
    } catch (SQLException e) {
      throw database.failure("cannot read " + name, e);
    }
  }

  @Override
  public void endPlanning() throws IOException {
    state.snapshot().endPlanning(splits);
  }

  @Override
  public void renew() throws IOException {
    state.renew();
  }

  @Override
  public void landed(boolean all) {
    state.landed(all);
  }

  @Override
  public void close() throws IOException {
    state.close();
  }
}
