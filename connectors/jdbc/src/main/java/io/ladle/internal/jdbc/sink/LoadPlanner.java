package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.position.Move;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.TableNames;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides how a job's rows will be loaded, and refuses what cannot work. It changes nothing. */
final class LoadPlanner {
  private final Link link;
  private final Options options;
  private final PlanContext context;
  private final LoadMode mode;
  private final boolean direct;
  private final boolean incremental;
  private final KeyChoice keys;
  private final NewColumns columns;
  private final Map<String, String> facts = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable MirrorScope mirror;

  LoadPlanner(Link link, Options options, PlanContext context) {
    this.link = link;
    this.options = options;
    this.context = context;
    LoadMode asked = options.get(JdbcSinkKeys.MODE);
    mode = asked == LoadMode.CREATE ? LoadMode.APPEND : asked;
    direct = options.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.DIRECT;
    incremental = context.movesPositions();
    keys = new KeyChoice(link, options, context, mode);
    columns = new NewColumns(link, options);
  }

  SinkPlan<LoadPlan> plan(Schema input, String server) throws IOException, SQLException {
    facts.put("server", server);
    TableNames names = new TableNames(link.dialect());
    TableName written = names.parse(options.get(JdbcSinkKeys.TABLE));
    Optional<Table> table = link.find(written);
    if (table.isEmpty() && !JdbcSinkKeys.creates(options)) {
      throw context.invalid(
          JdbcSinkKeys.TABLE.name(),
          names.missing(link.connection(), written) + "\nTo have it made, set \"create\": true.");
    }
    if (table.isPresent()
        && options.get(JdbcSinkKeys.MODE) == LoadMode.CREATE
        && hasRows(table.get().name())) {
      throw context.invalid(
          JdbcSinkKeys.MODE.name(),
          "%s has rows already; set \"mode\" to append, overwrite or upsert"
              .formatted(names.write(table.get().name())));
    }
    if (table.isPresent()
        && incremental
        && context.positions().isEmpty()
        && !options.has(JdbcSinkKeys.MODE)
        && mayHaveRows(table.get().name())) {
      throw context.invalid(
          JdbcSinkKeys.MODE.name(),
          "unlike the job's other tables it is read whole, so each run would add its rows again; set its \"mode\" in \"each\" to overwrite or upsert, or to append if that is meant");
    }
    if (direct && AbsentValues.indexIn(input) >= 0) {
      throw context.invalid(
          JdbcSinkKeys.COMMIT.name(),
          "\"absent\": \"unchanged\" needs the staging table; use atomic");
    }
    facts.put("mode", Option.spelling(options.get(JdbcSinkKeys.MODE)));
    facts.put("commit", Option.spelling(options.get(JdbcSinkKeys.COMMIT)));
    WayChoice choice = WayChoice.of(link, options, context, input, table);
    facts.put("way", choice.fact());
    if (mode == LoadMode.MIRROR) {
      mirror =
          MirrorScope.of(
              link,
              table,
              input,
              context.extent(),
              JdbcSinkKeys.replaced(options),
              WrittenColumns.sourceOf(context, input, choice.way()));
      facts.put("deletes", mirror.fact());
    }
    LoadPlan plan;
    Schema schema;
    if (table.isPresent()) {
      Alterations alterations = new Alterations(link, table.get(), context, followsSource());
      if (mirror != null && !mirror.source().isEmpty()) {
        alterations.remember(new WrittenColumns(link, table.get().name(), mirror.source()));
      }
      Target target =
          alterations.plan(
              link.loading().describe(link.connection(), table.get()), input, this::typeAsMade);
      warnings.addAll(alterations.warnings());
      boolean replaces = JdbcSinkKeys.empties(options) || (mirror != null && !mirror.changesOnly());
      plan =
          new LoadPlan(
              table.get().name(),
              mode,
              direct,
              input,
              keys.of(table.get(), target),
              List.of(),
              List.of(),
              incremental,
              additions(target, input),
              alterations.statements(),
              choice.way(),
              replaces && mayHaveRows(table.get().name()),
              mirror,
              isUnfinished(table.get())
                  ? completer().forEmpty(table.get(), target, input)
                  : Completion.NONE);
      StagingLayout layout =
          StagingLayout.of(link.loading(), table.get(), target, plan.withoutAdditions());
      warnings.addAll(new TargetChecks(link, options, context, table.get(), plan).run(layout));
      describe(layout, plan.way());
      schema =
          plan.additions().isEmpty() && plan.alterations().isEmpty()
              ? layout.schema()
              : plan.unconverted();
    } else {
      plan = create(link.resolve(written), input, choice.way());
      facts.put("create", link.sql().createTable(plan.table(), plan.definitions()));
      schema = plan.unconverted();
    }
    if (mode.isKeyed()) {
      facts.put(
          "key",
          plan.key().isEmpty()
              ? "none, so whole rows are compared"
              : String.join(", ", plan.key()));
    }
    if (RunTable.records(link, plan)) {
      new RunTable(link, plan.table()).checkUsable();
    } else if (direct && mode == LoadMode.OVERWRITE) {
      warnings.add(
          "The table is emptied before the first task starts, and a failure leaves it so.");
    }
    checkReplicas(plan);
    plan.completion().fact().ifPresent(fact -> facts.put("also", fact));
    JdbcSinkKeys.range(options)
        .ifPresent(range -> facts.put("deletes", "the rows where " + range.replace("\n", "")));
    UserStatements statements = new UserStatements(link, List.of(options));
    statements.refuseWaitForSource(options, context);
    facts.putAll(statements.facts());
    Explanation explanation =
        new Explanation(names.write(plan.table()), facts, guarantee(), warnings);
    return new SinkPlan<>(schema, plan, explanation, direct);
  }

  /** A run that was killed may have left the table that it made, with no rows and no indexes. */
  private boolean isUnfinished(Table table) throws SQLException {
    return options.get(JdbcSinkKeys.CREATE) == JdbcSinkKeys.Creation.FULL
        && !table.isView()
        && context.positions().flatMap(PositionTracker::move).map(Move::reloads).orElse(true)
        && !mayHaveRows(table.name());
  }

  /** The type that a column would have if its table were made now, with the source's keys. */
  private String typeAsMade(Column column, Schema table) throws IOException, SQLException {
    CompletionPlanner silent = new CompletionPlanner(link, options, context, new ArrayList<>());
    return columns.typeFor(
        column, new Schema(table.columns(), silent.keyAround(column.name(), table.key())));
  }

  private CompletionPlanner completer() throws IOException {
    return new CompletionPlanner(link, options, context, warnings);
  }

  private boolean mayHaveRows(TableName table) throws SQLException {
    try {
      return hasRows(table);
    } catch (SQLException unreadable) {
      // An account may load a table that it may not read.
      if (!link.recover()) {
        throw unreadable;
      }
      return true;
    }
  }

  private boolean hasRows(TableName table) throws SQLException {
    try (Statement statement = link.connection().createStatement()) {
      statement.setMaxRows(1);
      statement.setEscapeProcessing(false);
      try (ResultSet rows = statement.executeQuery("SELECT 1 FROM " + link.quote(table))) {
        return rows.next();
      }
    }
  }

  private String guarantee() {
    return direct
        ? "Each task lands by itself and is never retried, so a failed job may leave some tasks' rows."
        : "All rows land once, in one transaction, or the table stays as it was.";
  }

  private void checkReplicas(LoadPlan plan) throws SQLException {
    if (link.loading().replicator(link.connection(), plan.table()).isEmpty()) {
      return;
    }
    List<String> statements = new ArrayList<>();
    if (plan.creates()) {
      statements.add(link.sql().createTable(plan.table(), plan.definitions()));
    }
    plan.additions().forEach(addition -> statements.add(addition.sql(link, plan.table())));
    statements.addAll(plan.alterations());
    boolean directWouldDo = statements.isEmpty() && !incremental;
    if (RunTable.records(link, plan)) {
      new RunTable(link, plan.table()).creation().ifPresent(statements::add);
    }
    if (incremental) {
      new PositionTable(link, plan.table()).creation().ifPresent(statements::add);
    }
    link.requireNoReplicator(
        plan.table(),
        statements,
        directWouldDo ? " (or set \"commit\": \"direct\", which needs no table)" : "");
  }

  private LoadPlan create(TableName name, Schema input, LoadPlan.Way way)
      throws IOException, SQLException {
    CompletionPlanner completer = completer();
    NewColumns.NewTable made =
        columns.table(input, keys.given(input.names(), input.key()), completer);
    TableName subject = Completer.subject(link, name, way, context.runId());
    return new LoadPlan(
        name,
        mode,
        direct,
        input,
        mode.isKeyed() ? made.key() : List.of(),
        link.definitions(made.columns().values(), made.key()),
        made.key(),
        incremental,
        List.of(),
        List.of(),
        way,
        false,
        mirror,
        completer.forNew(subject, made.columns(), made.key()));
  }

  /** A job that keeps a table up to date, and may create it, also follows the source's columns. */
  private boolean followsSource() {
    return JdbcSinkKeys.creates(options)
        && (incremental || (mode == LoadMode.MIRROR && context.coverage() != Coverage.UNCONFIRMED));
  }

  private List<LoadPlan.Addition> additions(Target target, Schema input) throws SQLException {
    List<LoadPlan.Addition> additions =
        followsSource() ? columns.lacking(target, input) : List.of();
    for (LoadPlan.Addition added : additions) {
      warnings.add(
          "The table gets the new column \"%s\" (%s).".formatted(added.column(), added.type()));
    }
    return additions;
  }

  private void describe(StagingLayout layout, LoadPlan.Way way) throws SQLException {
    Sender sender;
    if (way == LoadPlan.Way.SPOOLED) {
      sender = SpooledLoad.sender(link, layout, mode, options);
    } else if (way.stages()) {
      Load staging = Staging.of(link, layout, context.runId()).load();
      sender = Sender.of(link, staging, layout.target(), LoadMode.APPEND, options);
    } else {
      sender = Sender.of(link, layout.load(), layout.target(), mode, options);
    }
    facts.put("transfer", sender.name());
    List<String> fixed =
        mode.inserts()
            ? link.loading().fixedCounters(link.connection(), layout.load().table())
            : List.of();
    for (Load.Field field : layout.load().fields()) {
      if (mode == LoadMode.UPSERT
          && !field.column().updatable()
          && !layout.load().key().contains(field)) {
        facts.put(
            "identity",
            "new rows take the input's %s; rows that are there keep their own"
                .formatted(field.name()));
      }
      if (fixed.contains(field.name())
          || (field.column().fill() == TargetColumn.Fill.IDENTITY
              && mode.inserts()
              && !link.loading().movesCounters(link.connection(), layout.load().table()))) {
        warnings.add(
            "The counter of \"%s\" stays where it is; restart it past the loaded values before rows are inserted without one."
                .formatted(field.name()));
      }
    }
    if (!layout.unwritten().isEmpty()) {
      warnings.add(
          "The table computes %s, so the input's values for that are not used."
              .formatted(ColumnMatches.listed(layout.unwritten(), ", ")));
    }
  }
}
