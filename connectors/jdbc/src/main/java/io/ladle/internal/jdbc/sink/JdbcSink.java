package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Maps;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.Installed;
import io.ladle.api.position.PositionStore;
import io.ladle.api.table.JointSink;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.api.table.SourceGuard;
import io.ladle.api.table.TableSink;
import io.ladle.internal.jdbc.ConnectionKeys;
import io.ladle.internal.jdbc.Dialects;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.TableNames;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Loads a table, in the {@link LoadWay} that its plan names. */
public final class JdbcSink
    implements JointSink<LoadPlan, LoadReceipt>,
        TableSink,
        PositionKeeper,
        ReadableSink,
        SourceGuard {
  private final Dialects dialects;
  private final Map<String, SharedTransaction> transactions = new ConcurrentHashMap<>();
  private final Map<String, SpooledLoad.Run> spooled = new ConcurrentHashMap<>();
  private final HiddenWriters hiddenWriters = new HiddenWriters();

  public JdbcSink(Installed extensions) {
    dialects = new Dialects(extensions);
  }

  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public String description() {
    return "Loads a database table, each row once";
  }

  @Override
  public List<Option<?>> options() {
    return JdbcSinkKeys.ALL;
  }

  @Override
  public Optional<Options> complete(Options options, Surroundings client) {
    boolean creates =
        options.get(JdbcSinkKeys.MODE) == LoadMode.CREATE && !options.has(JdbcSinkKeys.CREATE);
    return dialects.complete(
        creates ? options.with(JdbcSinkKeys.CREATE.name(), true) : options, client);
  }

  @Override
  public Class<LoadPlan> planType() {
    return LoadPlan.class;
  }

  @Override
  public Class<LoadReceipt> receiptType() {
    return LoadReceipt.class;
  }

  @Override
  public void check(Options options, Problems problems) {
    Optional<Dialect> dialect = dialects.check(options, problems);
    if (dialect.isPresent()) {
      new TableNames(dialect.get())
          .check(JdbcSinkKeys.TABLE.name(), options.get(JdbcSinkKeys.TABLE), problems);
      if (dialect.get().loading().isEmpty()) {
        problems.add(
            ConnectionKeys.URL.name(),
            "the dialect " + dialect.get().name() + " only reads; choose another sink");
      }
    }
    JdbcSinkKeys.check(options, problems);
  }

  @Override
  public List<Options> forTables(Options template, List<TableName> tables, Context context)
      throws IOException {
    return forEachTable(Maps.toMap(tables, table -> template), context);
  }

  @Override
  public boolean variesByTable(String key) {
    return !key.equals(JdbcSinkKeys.COMMIT.name())
        && ConnectionKeys.ALL.stream().map(Option::name).noneMatch(key::equals);
  }

  @Override
  public List<Options> forEachTable(Map<TableName, Options> templates, Context context)
      throws IOException {
    JdbcDatabase database = dialects.database(templates.values().iterator().next());
    try (JdbcSession session = database.open(context)) {
      return new TargetNames(Link.of(database, session.connection())).forTables(templates);
    } catch (SQLException e) {
      throw database.failure("cannot list the sink's tables", e);
    }
  }

  @Override
  public void guard(
      JobSpec.Part source, List<TableName> picked, List<Options> targets, Context context)
      throws IOException {
    List<Options> emptied = targets.stream().filter(JdbcSinkKeys::empties).toList();
    if (emptied.isEmpty() || !source.type().equals(name())) {
      return;
    }
    Options options = emptied.get(0);
    if (options.get(JdbcSinkKeys.COMMIT) != JdbcSinkKeys.Commit.DIRECT) {
      return;
    }
    JdbcDatabase from = dialects.database(source.options());
    JdbcDatabase to = dialects.database(options);
    if (from.dialect().name().equals(to.dialect().name())) {
      try (JdbcSession reading = from.open(context);
          JdbcSession writing = to.open(context)) {
        new SourceOverlap(to.dialect(), reading.connection(), writing.connection())
            .refuse(
                source.options(), picked, emptied.stream().map(keys -> written(to, keys)).toList());
      } catch (SQLException e) {
        throw to.failure("cannot tell whether the source reads the sink's tables", e);
      }
    }
  }

  @Override
  public Options forIncrements(Options options, Problems problems) {
    if (options.get(JdbcSinkKeys.MODE) == LoadMode.OVERWRITE) {
      problems.add(
          JdbcSinkKeys.MODE.name(),
          "overwrite would keep only the latest run's rows of an incremental job; use append or upsert");
    } else if (options.get(JdbcSinkKeys.MODE) == LoadMode.CREATE) {
      problems.add(
          JdbcSinkKeys.MODE.name(),
          "an incremental job adds to the rows of its earlier runs; use append or upsert");
    }
    return options;
  }

  /** An update adds no rows, so it gets them all again and removes none. */
  @Override
  public Options forRefresh(Options options, Problems problems) {
    Options keys =
        options.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.DIRECT
            ? options.without(JdbcSinkKeys.COMMIT)
            : options;
    LoadMode mode = keys.get(JdbcSinkKeys.MODE);
    if (mode == LoadMode.UPSERT) {
      return keys.with(JdbcSinkKeys.REFRESH.name(), true);
    }
    return mode.isKeyed()
        ? keys
        : keys.with(JdbcSinkKeys.MODE.name(), Option.spelling(LoadMode.OVERWRITE));
  }

  @Override
  public Optional<Options> forRefill(Options options, List<String> identity) {
    return Optional.of(
        options
            .with(JdbcSinkKeys.MODE.name(), Option.spelling(LoadMode.UPSERT))
            .with(JdbcSinkKeys.KEY.name(), identity)
            .with(JdbcSinkKeys.UNIQUE_KEY.name(), false));
  }

  @Override
  public boolean takesAbsentValues(Options options) {
    return dialects
        .database(options)
        .dialect()
        .loading()
        .filter(Loading::canRecordRuns)
        .isPresent();
  }

  @Override
  public PositionStore positions(Options options) {
    JdbcDatabase database = dialects.database(options);
    return new TargetPositions(database, options.get(JdbcSinkKeys.TABLE));
  }

  /** Of many tables, each one's snapshot would hold a connection. */
  @Override
  public Options readBack(Options options, Options origin, boolean oneOfMany) {
    Options keys = ReadableSink.super.readBack(options, origin, oneOfMany);
    Optional<String> range = JdbcSinkKeys.range(options);
    if (range.isPresent()) {
      keys = keys.with("where", range.get());
    }
    return oneOfMany ? keys.with("consistency", "per-task") : keys;
  }

  @Override
  public Map<String, DataType> arrays(Options options, Context context) throws IOException {
    JdbcDatabase database = dialects.database(options);
    try (JdbcSession session = database.open(context)) {
      Link link = Link.of(database, session.connection());
      Optional<Table> table = link.find(written(database, options));
      if (table.isEmpty()) {
        return Map.of();
      }
      Map<String, DataType> elements = new HashMap<>();
      for (TargetColumn column :
          link.loading().describe(link.connection(), table.get()).columns()) {
        link.dialect()
            .types()
            .asList(column.column(), options)
            .map(array -> array.documents() ? DataType.JSON : array.element())
            .ifPresent(element -> elements.put(column.name(), element));
      }
      return elements;
    } catch (SQLException e) {
      throw database.failure("cannot describe " + options.get(JdbcSinkKeys.TABLE), e);
    }
  }

  @Override
  public List<String> key(Options options) {
    return options.find(JdbcSinkKeys.KEY).orElse(List.of());
  }

  @Override
  public boolean matchesKeys(Options options) {
    return options.get(JdbcSinkKeys.MODE).isKeyed();
  }

  @Override
  public boolean mirrors(Options options) {
    return options.get(JdbcSinkKeys.MODE) == LoadMode.MIRROR;
  }

  @Override
  public String server(Options options) {
    return dialects.database(options).address();
  }

  @Override
  public boolean takesDeletes(Options options, LoadPlan plan) {
    return plan.mirror() != null && plan.mirror().changesOnly();
  }

  @Override
  public Optional<List<String>> sparesBy(Options options, LoadPlan plan) {
    return Optional.ofNullable(plan.mirror())
        .filter(scope -> !scope.changesOnly())
        .map(scope -> MirrorScope.keyOfInput(plan));
  }

  @Override
  public Optional<List<String>> replacesBy(Options options, Context context) throws IOException {
    if (!options.get(JdbcSinkKeys.MODE).isKeyed()) {
      return Optional.empty();
    }
    if (options.has(JdbcSinkKeys.KEY)) {
      return options.find(JdbcSinkKeys.KEY);
    }
    JdbcDatabase database = dialects.database(options);
    try (JdbcSession session = database.open(context)) {
      Optional<Table> table =
          Link.of(database, session.connection()).find(written(database, options));
      boolean keyless = table.filter(found -> found.primaryKey().isEmpty()).isPresent();
      return keyless && mirrors(options)
          ? Optional.empty()
          : Optional.of(table.map(Table::primaryKey).orElse(List.of()));
    } catch (SQLException e) {
      throw database.failure("cannot describe " + options.get(JdbcSinkKeys.TABLE), e);
    }
  }

  @Override
  public List<Column> expected(Options options, Context context) throws IOException {
    JdbcDatabase database = dialects.database(options);
    try (JdbcSession session = database.open(context)) {
      Link link = Link.of(database, session.connection());
      Optional<Table> table = link.find(written(database, options));
      if (table.isEmpty()) {
        return List.of();
      }
      List<Column> columns = new ArrayList<>();
      for (TargetColumn column :
          link.loading().describe(link.connection(), table.get()).columns()) {
        if (column.fill() != TargetColumn.Fill.GENERATED) {
          Optional<ColumnBinding> binding = link.loading().bind(column, Optional.empty());
          DataType type = binding.map(ColumnBinding::type).orElse(DataType.STRING);
          columns.add(new Column(column.name(), type, column.column().nullable(), null));
        }
      }
      return columns;
    } catch (SQLException e) {
      throw database.failure("cannot describe " + options.get(JdbcSinkKeys.TABLE), e);
    }
  }

  @Override
  public SinkPlan<LoadPlan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    JdbcDatabase database = dialects.database(options);
    try (JdbcSession session = database.open(context)) {
      return new LoadPlanner(Link.of(database, session.connection()), options, context)
          .plan(input, database.server(session.connection()));
    } catch (SQLException e) {
      throw database.failure("cannot plan the load of " + options.get(JdbcSinkKeys.TABLE), e);
    }
  }

  @Override
  public boolean replacesRows(Options options, LoadPlan plan, Context context) {
    return plan.replacesRows();
  }

  @Override
  public Lease prepare(Options options, LoadPlan plan, Context context) throws IOException {
    return prepareAll(List.of(new Planned<>(options, plan, context)));
  }

  @Override
  public Lease prepareAll(List<Planned<LoadPlan>> tables) throws IOException {
    return way(tables.get(0).options(), tables.get(0).plan()).prepare(tables);
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) throws IOException {
    return way(options, plan).write(options, plan, schema, context);
  }

  @Override
  public void publish(
      Options options, LoadPlan plan, List<LoadReceipt> receipts, PublishContext context)
      throws IOException {
    publishAll(List.of(new Staged<>(options, plan, receipts, context)));
  }

  @Override
  public void publishAll(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    way(tables.get(0).options(), tables.get(0).plan()).publish(tables);
  }

  @Override
  public boolean settle(Options options, LoadPlan plan, Context context) throws IOException {
    return way(options, plan).settle(plan, context);
  }

  private LoadWay way(Options options, LoadPlan plan) {
    JdbcDatabase database = dialects.database(options);
    return switch (plan.way()) {
      case ONE_TRANSACTION, SESSION_STAGING -> new OneTransactionLoad(database, transactions);
      case RENAME -> new RenamedLoad(database, transactions, hiddenWriters);
      case RECORDED_RENAME -> new RecordedRename(database, hiddenWriters);
      case STAGING -> new StagedLoad(database);
      case SPOOLED -> new SpooledLoad(database, spooled);
      case DIRECT -> new DirectLoad(database);
    };
  }

  /**
   * Removes what killed clients left in the schema of the sink's table, and never touches a run
   * whose client lives.
   *
   * @return a sentence for each run that was found
   */
  @Override
  public List<String> cleanup(Options options) throws IOException {
    JdbcDatabase database = dialects.database(options);
    try (Connection connection = database.connect()) {
      Link link = Link.of(database, connection);
      return new Cleanup(link, link.resolve(written(database, options))).run();
    } catch (SQLException e) {
      throw database.failure("cannot clean up", e);
    }
  }

  private static TableName written(JdbcDatabase database, Options options) {
    return new TableNames(database.dialect()).parse(options.get(JdbcSinkKeys.TABLE));
  }
}
