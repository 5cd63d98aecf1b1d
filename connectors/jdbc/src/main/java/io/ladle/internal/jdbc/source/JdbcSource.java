package io.ladle.internal.jdbc.source;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.OrderedSource;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SnapshotSource;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.mirror.Extent;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.Installed;
import io.ladle.api.position.Position;
import io.ladle.api.table.DefinedSource;
import io.ladle.api.table.ListedTable;
import io.ladle.api.table.TableLister;
import io.ladle.api.table.TableSource;
import io.ladle.internal.jdbc.ConnectionKeys;
import io.ladle.internal.jdbc.Dialects;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.ReadTables;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.increment.CursorPosition;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.mirror.MirrorPosition;
import io.ladle.internal.jdbc.mirror.Mirroring;
import io.ladle.internal.jdbc.split.SplitQueries;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a table or a query from any database that has a dialect. */
public final class JdbcSource
    implements TableSource<ReadPlan, SplitQueries>,
        OrderedSource<ReadPlan, SplitQueries>,
        DefinedSource<ReadPlan, SplitQueries>,
        IncrementalSource,
        SnapshotSource,
        TableLister {
  private final Dialects dialects;
  private final ReadSessions sessions = new ReadSessions();

  public JdbcSource(Installed extensions) {
    dialects = new Dialects(extensions);
  }

  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public String description() {
    return "Reads tables or a query from a database";
  }

  @Override
  public List<Option<?>> options() {
    return JdbcSourceKeys.ALL;
  }

  @Override
  public Optional<Options> complete(Options options, Surroundings client) {
    return dialects.complete(options, client);
  }

  @Override
  public Optional<List<Option<?>>> furtherOptions(Options options) {
    return dialects.find(options).map(Dialect::sourceOptions);
  }

  @Override
  public void check(Options options, Problems problems) {
    Optional<Dialect> dialect = dialects.check(options, problems);
    Optional<String> table = options.find(JdbcSourceKeys.TABLE);
    if (dialect.isPresent() && table.isPresent()) {
      new TableNames(dialect.get()).check(JdbcSourceKeys.TABLE.name(), table.get(), problems);
    }
    JdbcSourceKeys.check(options, problems);
  }

  @Override
  public boolean variesByTable(String key) {
    return JdbcSourceKeys.variesByTable(key);
  }

  @Override
  public void checkTable(Options options, Problems problems) {
    JdbcSourceKeys.checkTable(options, problems);
  }

  @Override
  public Class<ReadPlan> planType() {
    return ReadPlan.class;
  }

  @Override
  public Class<SplitQueries> splitType() {
    return SplitQueries.class;
  }

  @Override
  public SourcePlan<ReadPlan, SplitQueries> plan(Options options, PlanContext context)
      throws IOException {
    return new ReadPlanner(dialects.database(options), options, context).plan(sessions);
  }

  @Override
  public Tables<ReadPlan, SplitQueries> tables(Options options, PlanContext context)
      throws IOException {
    return PickedTables.open(dialects.database(options), sessions, options, context);
  }

  @Override
  public List<URI> inputs(Options options) {
    String sql =
        options.find(JdbcSourceKeys.TABLE).or(() -> options.find(JdbcSourceKeys.QUERY)).orElse("");
    return List.of(ReadTables.input(options, sql));
  }

  /** A view is a query with a name, and may leave rows out as well as any other. */
  @Override
  public Coverage coverage(Options options, ReadPlan plan) {
    boolean selects =
        options.has(JdbcSourceKeys.QUERY)
            || options.has(JdbcSourceKeys.WHERE)
            || options.has(IncrementKeys.GROUP)
            || plan.tables().stream().anyMatch(Table::isView);
    return selects ? Coverage.SELECTED : Coverage.WHOLE;
  }

  /** A subquery would read other tables at the target, and a conversion gives it other values. */
  @Override
  public Extent extent(Options options, ReadPlan plan) {
    Optional<String> where = ReadSubject.where(options);
    boolean queries = options.has(JdbcSourceKeys.QUERY);
    boolean converts =
        Stream.of(
                JdbcSourceKeys.TYPES,
                TypeOverrides.RULES,
                JdbcSourceKeys.ENCODING,
                JdbcSourceKeys.ENCODINGS)
            .anyMatch(options::has);
    return new Extent(
        plan.changesOnly(),
        queries || where.isPresent(),
        where
            .filter(sql -> !queries && !converts && !Filters.readsTables(sql))
            .map(sql -> new Extent.Where(dialects.database(options).dialect().name(), sql)));
  }

  @Override
  public Optional<TableDefinition> definition(Options options, ReadPlan plan, Context context)
      throws IOException {
    JdbcDatabase database = dialects.database(options);
    Optional<Definitions> definitions = database.dialect().definitions();
    if (definitions.isEmpty() || plan.tables().isEmpty() || plan.tables().get(0).isView()) {
      return Optional.empty();
    }
    try (JdbcSession session = database.open(context)) {
      return Optional.of(definitions.get().read(session.connection(), plan.tables().get(0)));
    } catch (SQLException e) {
      throw database.failure("cannot read the definition of " + plan.subject(), e);
    }
  }

  @Override
  public BatchReader read(
      Options options, ReadPlan plan, Schema schema, SplitQueries split, TaskContext context)
      throws IOException {
    return new JdbcSplitReader(
        dialects.database(options), sessions, options, plan, schema, split, context);
  }

  @Override
  public boolean isIncremental(Options options) {
    return options.has(IncrementKeys.GROUP);
  }

  @Override
  public boolean findsDeletes(Options options) {
    return true;
  }

  @Override
  public void forget(Options options, String job, List<Position> removed) throws IOException {
    if (IncrementKeys.followsLog(options) || removed.stream().anyMatch(Mirroring::hasLog)) {
      Mirroring.forget(dialects.database(options), job, removed);
    }
  }

  @Override
  public Options whole(Options options) {
    return options.without(IncrementKeys.GROUP);
  }

  @Override
  public Map<String, Object> after(String value) {
    return CursorPosition.after(value, "").values();
  }

  @Override
  public String describe(Position position) {
    return MirrorPosition.of(position)
        .map(MirrorPosition::describe)
        .orElseGet(() -> CursorPosition.of(position).describe());
  }

  /** They do for a table with a primary key, and no order by other columns. */
  @Override
  public boolean splitsInOrder(Options options) throws IOException {
    Optional<String> table = options.find(JdbcSourceKeys.TABLE);
    if (table.isEmpty()) {
      return false;
    }
    JdbcDatabase database = dialects.database(options);
    TableNames names = new TableNames(database.dialect());
    try (Connection connection = database.connect()) {
      List<String> key = names.require(connection, table.get()).primaryKey();
      return !key.isEmpty()
          && options.find(JdbcSourceKeys.ORDER_BY).orElse(List.of()).stream()
              .map(term -> term.replaceFirst("(?i)\\s+(asc|desc)$", ""))
              .map(column -> names.identifier(column).orElse(column))
              .allMatch(column -> key.stream().anyMatch(column::equalsIgnoreCase));
    } catch (SQLException e) {
      throw database.failure("cannot read " + table.get(), e);
    }
  }

  /** Whether a job lets each task read the state that it finds. */
  static boolean readsPerTask(Options options) {
    return options.get(JdbcSourceKeys.CONSISTENCY) == JdbcSourceKeys.Consistency.PER_TASK;
  }

  @Override
  public Optional<Options> withoutSnapshot(Options options) {
    Map<String, Object> keys = new HashMap<>(options.asMap());
    keys.put(
        JdbcSourceKeys.CONSISTENCY.name(), Option.spelling(JdbcSourceKeys.Consistency.PER_TASK));
    return readsPerTask(options) ? Optional.empty() : Optional.of(Options.of(keys));
  }

  @Override
  public List<Long> count(
      Options options, ReadPlan plan, List<SplitQueries> splits, Context context)
      throws IOException {
    if (splits.stream().allMatch(split -> split.counted() >= 0)) {
      return splits.stream().map(SplitQueries::counted).toList();
    }
    JdbcDatabase database = dialects.database(options);
    return SplitSizes.count(database, sessions.join(database, plan, context), plan, splits);
  }

  /** The reader numbers the rows, because {@code types} may set some aside before they leave it. */
  @Override
  public Optional<Locator> locator(Options options, ReadPlan plan, SplitQueries split) {
    return Optional.of(position -> plan.subject() + ", row " + position + " of its split");
  }

  @Override
  public List<Option<?>> connectionOptions() {
    return ConnectionKeys.ALL;
  }

  @Override
  public void checkConnection(Options options, Problems problems) {
    dialects.check(options, problems);
  }

  @Override
  public List<ListedTable> listTables(Options options) throws IOException {
    JdbcDatabase database = dialects.database(options);
    TableNames names = new TableNames(database.dialect());
    try (Connection connection = database.connect()) {
      List<ListedTable> tables = new ArrayList<>();
      for (Table table : database.dialect().catalog().list(connection)) {
        tables.add(
            new ListedTable(
                names.write(table.name()),
                table.kind(),
                table.primaryKey(),
                table.estimatedRows(),
                table.estimatedBytes()));
      }
      tables.sort(Comparator.comparing(ListedTable::name));
      return tables;
    } catch (SQLException e) {
      throw database.failure("cannot list the tables", e);
    }
  }
}
