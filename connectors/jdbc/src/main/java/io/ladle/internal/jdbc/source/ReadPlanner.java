package io.ladle.internal.jdbc.source;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableColumns;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.increment.Increment;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.increment.Peak;
import io.ladle.internal.jdbc.increment.Scan;
import io.ladle.internal.jdbc.increment.Writers;
import io.ladle.internal.jdbc.mirror.MirroredTable;
import io.ladle.internal.jdbc.split.Cut;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SortKey;
import io.ladle.internal.jdbc.split.SplitQueries;
import io.ladle.internal.jdbc.split.Splitter;
import io.ladle.internal.jdbc.split.SqlField;
import io.ladle.internal.jdbc.split.Strategy;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Plans one job's reading on the client: the snapshot, then the columns, then the splits. */
final class ReadPlanner {
  static final String QUERY_ALIAS = " ladle_q";

  private final JdbcDatabase database;
  private final Dialect dialect;
  private final Options options;
  private final PlanContext context;

  ReadPlanner(JdbcDatabase database, Options options, PlanContext context) {
    this.database = database;
    this.options = options;
    this.context = context;
    dialect = database.dialect();
  }

  SourcePlan<ReadPlan, SplitQueries> plan(ReadSessions sessions) throws IOException {
    JdbcSession session = ReadSessions.open(database, context);
    Closeable abandoned = session;
    try {
      Optional<String> name = options.find(JdbcSourceKeys.TABLE);
      Optional<Table> table =
          name.isEmpty()
              ? Optional.empty()
              : Optional.of(new TableNames(dialect).require(session.connection(), name.get()));
      ReadState state = new ReadState(database, session, context, false);
      abandoned = state;
      state.begin(sessions, options, Map.of(table, options), source -> context.positions());
      SourcePlan<ReadPlan, SplitQueries> plan = plan(session, table, state);
      state.snapshot().endPlanning(plan.splits().size());
      abandoned = Lease.NONE;
      return plan.withLease(state);
    } catch (SQLException e) {
      if (options.has(JdbcSourceKeys.QUERY) && dialect.connector().isUnknownName(e)) {
        throw context.invalid(
            "query", UnknownNames.inQuery(database, e, options.get(JdbcSourceKeys.QUERY)));
      }
      throw database.failure(
          "cannot read " + options.find(JdbcSourceKeys.TABLE).orElse("the query"), e);
    } finally {
      abandoned.close();
    }
  }

  SourcePlan<ReadPlan, SplitQueries> plan(
      JdbcSession session, Optional<Table> table, ReadState state)
      throws IOException, SQLException {
    Snapshot snapshot = state.snapshot();
    Lookout lookout = state.lookout();
    SelectedColumns columns = columns(session, table);
    tryFilter(session, selection(table, columns, snapshot), columns);
    List<String> asText = settleTypes(session, selection(table, columns, snapshot), columns);
    Selection selection = selection(table, columns, snapshot);
    Optional<Increment> increment = Optional.empty();
    Peak peak = lookout.peaks().get(table);
    if (peak != null) {
      Schema read = new Schema(schema(selection.selected()).columns(), columns.schema().key());
      increment =
          Optional.of(
              new Increment(
                  selection,
                  read,
                  peak,
                  lookout.writers().orElseThrow(),
                  scan(session),
                  options.get(IncrementKeys.GROUP),
                  location(table),
                  snapshot.obstacle(table).isEmpty(),
                  context));
    }
    Splitter.Request request = request(columns, snapshot.obstacle(table), increment);
    Optional<MirroredTable> mirrored = state.mirrored(table);
    Optional<Cut> changes =
        mirrored.isPresent()
            ? mirrored
                .get()
                .plan(reading(session, selection, columns, snapshot), cursor(columns), context)
            : Optional.empty();
    Cut cut =
        changes.isPresent()
            ? changes.get()
            : new Splitter(
                    session.connection(),
                    increment.map(Increment::body).orElse(selection),
                    request,
                    context)
                .cut();
    String subject =
        table.map(found -> new TableNames(dialect).write(found.name())).orElse("the query");
    ReadPlan.Access access = snapshot.access(table);
    return new SourcePlan<>(
        columns.schema(),
        new ReadPlan(
            subject, columns.inputs(), table.stream().toList(), access, changes.isPresent()),
        assign(
            increment
                .map(zones -> zones.around(cut.splits(), request.orderBy()))
                .orElse(cut.splits()),
            access),
        explain(session.connection(), subject, table, cut, snapshot, increment, mirrored, asText),
        Lease.NONE);
  }

  /** Gives numbers and arrays the types that the sink wishes, and says why any stay text. */
  private List<String> settleTypes(JdbcSession session, Selection rows, SelectedColumns columns)
      throws IOException, SQLException {
    List<TypeSurvey.Open> open = columns.open();
    if (open.isEmpty()) {
      return List.of();
    }
    TypeSurvey survey =
        new TypeSurvey(session.connection(), rows, context.wishes(columns.schema()));
    survey.decide(open).forEach(columns::settle);
    return survey.reasons();
  }

  private List<SqlField> cursor(SelectedColumns columns) {
    return columns.cursor(
        "incremental.column", IncrementKeys.columns(options.get(IncrementKeys.GROUP)));
  }

  private MirroredTable.Reading reading(
      JdbcSession session, Selection selection, SelectedColumns columns, Snapshot snapshot) {
    List<String> key = columns.schema().key();
    Optional<String> doubt =
        snapshot
            .obstacle(selection.table())
            .map(why -> "the tasks may not see the rows that were planned: " + why);
    if (where(options).filter(Filters::mayDrift).isPresent()) {
      doubt = Optional.of("\"where\" may take in rows that have not changed");
    } else if (columns.inputs().stream()
        .anyMatch(
            input ->
                key.contains(input.column().name()) && input.form() != ReadPlan.Form.CLOSEST)) {
      doubt = Optional.of("the key is not read in its own type");
    }
    Map<String, Object> rules = new TreeMap<>(options.asMap());
    rules.keySet().retainAll(JdbcSourceKeys.shapingValues(dialect));
    return new MirroredTable.Reading(
        selection, columns.schema(), rules.toString(), doubt, quickScan(session, columns));
  }

  /** A scan of some of the selected columns, by the bulk reader if there is one. */
  private Scan quickScan(JdbcSession session, SelectedColumns columns) {
    Optional<BulkReader> bulk = JdbcSplitReader.bulkReader(dialect, options);
    if (bulk.isEmpty()) {
      return scan(session);
    }
    return (sql, fields, each) -> {
      List<SqlColumn> described =
          fields.stream()
              .map(field -> columns.inputs().get(columns.selected().indexOf(field)).column())
              .toList();
      Batch batch = new Batch(schema(fields), options.get(JdbcSourceKeys.MAX_VALUE_SIZE));
      drain(bulk.get().open(session.connection(), sql, described, batch), batch, each);
    };
  }

  private static void drain(BulkReader.Rows rows, Batch batch, Consumer<Batch> each)
      throws SQLException {
    for (boolean more = true; more; ) {
      batch.clear();
      more = rows.fill();
      each.accept(batch);
    }
  }

  /** Tables that are to share one task's connection must all go to that task. */
  private static List<Split<SplitQueries>> assign(
      List<Split<SplitQueries>> splits, ReadPlan.Access access) {
    boolean together = access.way() == ReadPlan.Way.KEPT;
    return splits.stream()
        .map(
            split ->
                new Split<>(split.data(), split.description(), split.estimatedRows(), together))
        .toList();
  }

  /**
   * How to cut the rows. If a sink keeps the last of several rows of a key, the newest must come
   * last across all splits, and only cuts by the incremental column keep that order.
   */
  private Splitter.Request request(
      SelectedColumns columns, Optional<String> obstacle, Optional<Increment> increment) {
    Options split = options.get(JdbcSourceKeys.SPLIT);
    SortKey by = columns.order("split.by", split.find(JdbcSourceKeys.BY));
    boolean oneState = !JdbcSource.readsPerTask(options);
    if (increment.isPresent()
        && context
            .positions()
            .flatMap(PositionTracker::replacing)
            .filter(sink -> sink.mayRepeat(columns.schema()))
            .isPresent()) {
      return new Splitter.Request(
          Strategy.AUTO, SortKey.NONE, increment.get().byAge(), obstacle, oneState);
    }
    return new Splitter.Request(
        split.get(JdbcSourceKeys.STRATEGY),
        by,
        columns.order("orderBy", options.find(JdbcSourceKeys.ORDER_BY)),
        obstacle,
        oneState);
  }

  /**
   * What an incremental job learns before it takes its snapshot.
   *
   * @param peaks the highest value of each table, or of the query
   * @param writers the transactions that were open after that
   */
  record Lookout(Map<Optional<Table>, Peak> peaks, Optional<Writers> writers) {}

  static Lookout lookOut(
      JdbcDatabase database,
      JdbcSession session,
      Map<Optional<Table>, Options> sources,
      PlanContext context)
      throws SQLException {
    Map<Optional<Table>, Peak> peaks = new LinkedHashMap<>();
    for (Map.Entry<Optional<Table>, Options> source : sources.entrySet()) {
      Optional<Table> table = source.getKey();
      try {
        new ReadPlanner(database, source.getValue(), context)
            .peak(session, table)
            .ifPresent(peak -> peaks.put(table, peak));
      } catch (InvalidJobException refused) {
        throw sources.size() == 1
            ? refused
            : new InvalidJobException(
                refused.problems().get(0).path(),
                "table " + table.orElseThrow().name() + ": " + refused.problems().get(0).message());
      }
    }
    if (peaks.isEmpty()) {
      return new Lookout(peaks, Optional.empty());
    }
    List<Table> tables = peaks.keySet().stream().flatMap(Optional::stream).toList();
    return new Lookout(
        peaks,
        Optional.of(
            Writers.await(
                database.dialect(), session.connection(), tables, context.rowLimit().isEmpty())));
  }

  private Optional<Peak> peak(JdbcSession session, Optional<Table> table) throws SQLException {
    if (!options.has(IncrementKeys.GROUP)) {
      return Optional.empty();
    }
    SelectedColumns columns = columns(session, table);
    List<SqlField> cursor = cursor(columns);
    return Optional.of(
        new Peak(
            selection(table, columns, new Snapshot.Absent(session, "")),
            cursor,
            scan(session),
            error -> database.failure("cannot compare the values of the cursor", error),
            context));
  }

  private Scan scan(JdbcSession session) {
    return (sql, fields, each) -> {
      Batch batch = new Batch(schema(fields), options.get(JdbcSourceKeys.MAX_VALUE_SIZE));
      ResultRows rows =
          new ResultRows(
              dialect.connector().stream(session.connection(), sql, batch.schema()),
              fields.stream().map(SqlField::mapping).toList(),
              batch);
      drain(rows, batch, each);
    };
  }

  private static Schema schema(List<SqlField> fields) {
    return new Schema(
        fields.stream().map(field -> new Column(field.name(), field.mapping().type())).toList(),
        List.of());
  }

  /** What is read, without the parts of the URL that may hold an account or settings. */
  private String location(Optional<Table> table) {
    return String.join(
        "\n", database.address(), source(table), options.find(JdbcSourceKeys.WHERE).orElse(""));
  }

  private String source(Optional<Table> table) {
    return table
        .map(found -> dialect.syntax().quote(found.name()))
        .orElseGet(() -> enclose(options.get(JdbcSourceKeys.QUERY)));
  }

  private SelectedColumns columns(JdbcSession session, Optional<Table> table) throws SQLException {
    Catalog catalog = dialect.catalog();
    TableColumns columns =
        table.isPresent()
            ? catalog.columns(session.connection(), table.get(), source(table))
            : TableColumns.of(catalog.describe(session.connection(), source(table) + QUERY_ALIAS));
    return new SelectedColumns(dialect, options, context, table, columns);
  }

  private Selection selection(Optional<Table> table, SelectedColumns columns, Snapshot snapshot) {
    return new Selection(
        dialect,
        table,
        snapshot.asOf(keepsOwnOrder() ? dialect.syntax().inOrder(source(table)) : source(table))
            + (table.isPresent() ? "" : QUERY_ALIAS),
        snapshot::asOf,
        where(options).map(snapshot::filter),
        columns.fields(),
        columns.selected());
  }

  /** Whether the job reads a query, and neither sorts nor cuts its rows otherwise. */
  private boolean keepsOwnOrder() {
    return options.has(JdbcSourceKeys.QUERY)
        && !options.has(JdbcSourceKeys.ORDER_BY)
        && !options.has(JdbcSourceKeys.SPLIT)
        && context.positions().isEmpty();
  }

  static Optional<String> where(Options options) {
    return options
        .find(JdbcSourceKeys.WHERE)
        .filter(where -> !where.isBlank())
        .map(ReadPlanner::enclose);
  }

  /** The job's SQL in parentheses, without a last semicolon, and safe from a closing comment. */
  static String enclose(String sql) {
    String bare = sql.strip().replaceFirst(";[;\\s]*(--[^\\n']*\\s*)*$", "");
    return "(" + bare + (bare.contains("--") || bare.contains("#") ? "\n)" : ")");
  }

  /** Has the server read the filter, so that a fault in it shows before any task starts. */
  private void tryFilter(JdbcSession session, Selection selection, SelectedColumns columns)
      throws SQLException {
    if (selection.where().isPresent()) {
      String sql =
          "SELECT 1 FROM " + selection.from() + " WHERE " + selection.where().get() + " AND 1 = 0";
      try (PreparedStatement statement =
          dialect.connector().stream(session.connection(), sql, columns.schema())) {
        statement.executeQuery().close();
      } catch (SQLException e) {
        if (!dialect.connector().isUnknownName(e)) {
          throw e;
        }
        List<String> known = columns.fields().stream().map(SqlField::name).toList();
        throw context.invalid("where", UnknownNames.among(e, selection.where().get(), known));
      }
    }
  }

  private Explanation explain(
      Connection connection,
      String subject,
      Optional<Table> table,
      Cut cut,
      Snapshot snapshot,
      Optional<Increment> increment,
      Optional<MirroredTable> mirrored,
      List<String> asText)
      throws SQLException {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("dialect", dialect.name());
    facts.put("server", database.server(connection));
    facts.put(
        "transfer",
        JdbcSplitReader.bulkReader(dialect, options)
            .map(BulkReader::name)
            .orElse("streaming JDBC"));
    facts.put("strategy", cut.method());
    facts.put("reason", cut.reason());
    if (!asText.isEmpty()) {
      facts.put("types", String.join("; ", asText));
    }
    List<String> warnings = new ArrayList<>(cut.warnings());
    if (increment.isPresent()) {
      facts.putAll(increment.get().facts());
      warnings.addAll(increment.get().warnings());
    }
    mirrored.ifPresent(mirror -> facts.putAll(mirror.facts()));
    Optional<String> unisolated = dialect.connector().lacksIsolation(connection);
    if (unisolated.isPresent()) {
      facts.put("consistency", "none, as " + unisolated.get());
      return new Explanation(
          subject, facts, "Every row is read once, if nobody writes during the job.", warnings);
    }
    Optional<String> obstacle = snapshot.obstacle(table);
    if (obstacle.isEmpty() || cut.exposure() == Cut.Exposure.NONE) {
      facts.put("consistency", "snapshot");
      if (cut.splits().size() > 1) {
        snapshot.readers(table).ifPresent(readers -> facts.put("readers", readers));
      }
      String guarantee =
          obstacle.isEmpty()
              ? "Every row is read once, from one snapshot that all tasks share."
              : "Every row is read once, by one query that sees one state of the database.";
      return new Explanation(subject, facts, guarantee, warnings);
    }
    facts.put("consistency", "per-task, as " + obstacle.get());
    String write =
        switch (cut.exposure()) {
          case KEY -> "a change to its primary key";
          case COLUMNS -> "a change to a split column";
          default -> "any insert, delete or update";
        };
    if (cut.exposure() != Cut.Exposure.KEY) {
      warnings.add(
          "the tasks share no snapshot, so "
              + write
              + " during the job can lose or double rows; if the source is being written,"
              + " remove \"consistency\"");
    }
    return new Explanation(
        subject,
        facts,
        "Each task reads its own snapshot: every row is read once, unless "
            + write
            + " moves it to another split during the job.",
        warnings);
  }
}
