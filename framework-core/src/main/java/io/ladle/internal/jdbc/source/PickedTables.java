package io.ladle.internal.jdbc.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.Database;
import io.ladle.internal.jdbc.Session;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.split.Queries;
import io.ladle.internal.tables.TablePatterns;
import io.ladle.internal.tables.TableSource;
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

/** The tables that a job's patterns pick, on one snapshot if the database can share one. */
final class PickedTables implements TableSource.Tables<ReadPlan, Queries> {
  private final Database database;
  private final Options options;
  private final Session session;
  private final Map<TableName, Table> tables;
  private final Planner.Lookout lookout;
  private final Snapshot snapshot;

  private PickedTables(Database database, Options options, Session session, PlanContext context)
      throws SQLException {
    this.database = database;
    this.options = options;
    this.session = session;
    tables = pick(context);
    Planner planner = new Planner(database, options, context);
    lookout = planner.lookOut(session, tables.values().stream().map(Optional::of).toList());
    session.beginReading();
    snapshot = planner.snapshot(session, List.copyOf(tables.values()));
    Optional<String> obstacle = snapshot.obstacle();
    if (obstacle.isPresent()
        && tables.size() > 1
        && context.rowLimit().isEmpty()
        && options.get(SourceKeys.CONSISTENCY) == SourceKeys.Consistency.SNAPSHOT) {
      throw context.invalid(
          SourceKeys.CONSISTENCY.name(),
          "many tables cannot be read from one snapshot, as "
              + obstacle.get()
              + "; use \"auto\", or a job for each table");
    }
  }

  static PickedTables open(Database database, Options options, PlanContext context)
      throws IOException {
    Session session = database.open(context);
    boolean opened = false;
    try {
      PickedTables picked = new PickedTables(database, options, session, context);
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

  private Map<TableName, Table> pick(PlanContext context) throws SQLException {
    Catalog catalog = database.dialect().catalog();
    Connection connection = session.connection();
    TableNames names = new TableNames(database.dialect());
    Optional<String> home =
        Optional.ofNullable(
            connection.getSchema() == null ? connection.getCatalog() : connection.getSchema());
    List<TablePatterns.Candidate> candidates = new ArrayList<>();
    for (Table table : catalog.list(connection)) {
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
    Map<TableName, Table> picked = new LinkedHashMap<>();
    for (TableName name : TablePatterns.pick(options, candidates, context)) {
      picked.put(
          name,
          catalog
              .find(connection, name)
              .orElseThrow(
                  () ->
                      new LadleException(
                          name + " was dropped as the job started; run the job again")));
    }
    return picked;
  }

  @Override
  public List<TableName> names() {
    return List.copyOf(tables.keySet());
  }

  @Override
  public SourcePlan<ReadPlan, Queries> plan(TableName name, PlanContext context)
      throws IOException {
    try {
      return new Planner(database, options, context)
          .plan(session, Optional.of(Objects.requireNonNull(tables.get(name))), snapshot, lookout);
    } catch (SQLException e) {
      throw database.failure("cannot read " + name, e);
    }
  }

  @Override
  public void endPlanning() throws IOException {
    if (snapshot instanceof Snapshot.Absent) {
      session.close();
    }
  }

  @Override
  public void renew() throws IOException {
    if (snapshot instanceof Snapshot.Held held) {
      held.renew();
    }
  }

  @Override
  public void close() throws IOException {
    session.close();
  }
}
