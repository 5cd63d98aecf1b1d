package io.ladle.internal.jdbc.source;

import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.increment.Increment;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.increment.Peak;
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
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans one job's reading on the client: the snapshot, then the columns, then the splits. */
final class ReadPlanner {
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
    ReadSubject subject = new ReadSubject(database, options, table, context);
    Scans scans = new Scans(dialect, options, session);
    Snapshot snapshot = state.snapshot();
    SelectedColumns columns = subject.columns(session);
    tryFilter(session, subject.selection(columns, snapshot), columns);
    List<String> asText = settleTypes(session, subject.selection(columns, snapshot), columns);
    Selection selection = subject.selection(columns, snapshot);
    Optional<Increment> increment = Optional.empty();
    Peak peak = state.lookout().peaks().get(table);
    if (peak != null) {
      increment =
          Optional.of(
              new Increment(
                  selection,
                  new Schema(
                      SqlField.schema(selection.selected()).columns(), columns.schema().key()),
                  peak,
                  state.lookout().writers().orElseThrow(),
                  scans.plain(),
                  options.get(IncrementKeys.GROUP),
                  subject.location(),
                  snapshot.obstacle(table).isEmpty(),
                  context));
    }
    Splitter.Request request = request(columns, snapshot.obstacle(table), increment);
    Optional<MirroredTable> mirrored = state.mirrored(table);
    Optional<Cut> changes = Optional.empty();
    if (mirrored.isPresent()) {
      MirroredTable.Reading reading =
          MirrorReading.of(options, selection, columns, snapshot, scans.bulk(columns));
      changes = mirrored.get().plan(reading, columns.cursor(), context);
    }
    Selection body = increment.map(Increment::body).orElse(selection);
    Cut cut =
        changes.isPresent()
            ? changes.get()
            : new Splitter(session.connection(), body, request, context).cut();
    ReadExplanation explanation = new ReadExplanation(subject, session.connection(), cut);
    if (!asText.isEmpty()) {
      explanation.add(Map.of("types", String.join("; ", asText)), List.of());
    }
    increment.ifPresent(own -> explanation.add(own.facts(), own.warnings()));
    mirrored.ifPresent(own -> explanation.add(own.facts(), List.of()));
    ReadPlan.Access access = snapshot.access(table);
    return new SourcePlan<>(
        columns.schema(),
        new ReadPlan(
            subject.name(), columns.inputs(), table.stream().toList(), access, changes.isPresent()),
        assign(
            increment
                .map(zones -> zones.around(cut.splits(), request.orderBy()))
                .orElse(cut.splits()),
            access),
        explanation.finish(snapshot),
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
}
