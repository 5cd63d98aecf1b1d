package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Transactions;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.ReadTables;
import io.ladle.internal.jdbc.TableNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The way that a load takes.
 *
 * @param reason why it takes no quicker one, or nothing to say
 */
record WayChoice(LoadPlan.Way way, String reason) {
  /** No job sets these two: see {@link #forAll}. */
  private static final Option<LoadPlan.Way> WAY =
      Option.choice("way", "The way that all the job's tables take", LoadPlan.Way.class);

  private static final Option<String> REASON = Option.text("wayReason", "Why").orElse("");

  static final String KEYED = "keys must be matched";

  /**
   * Each holds several locks until the transaction ends, and a server has room for only so many.
   */
  private static final int MOST_TABLES_MADE = 500;

  /**
   * Picks the quickest way that is right. It changes nothing.
   *
   * @param table the target, if it exists
   */
  static WayChoice of(
      Link link, Options options, PlanContext context, Schema input, Optional<Table> table)
      throws SQLException {
    if (options.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.DIRECT) {
      return new WayChoice(LoadPlan.Way.DIRECT, "");
    }
    if (!link.loading().canRecordRuns()) {
      return spooled(link, options, context, input);
    }
    if (options.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.STAGED) {
      return staging("");
    }
    Optional<String> demand = demandForStaging(link, options);
    if (demand.isPresent()) {
      return staging(demand.get());
    }
    boolean keyed = options.get(JdbcSinkKeys.MODE).isKeyed();
    if (context.threads() == 0) {
      return staging(keyed ? KEYED : "tasks run in other processes");
    }
    WayChoice choice;
    if (options.has(WAY)) {
      choice =
          RenameChoice.confirm(
              new WayChoice(options.get(WAY), options.get(REASON)), context, table);
    } else if (Completer.isAsked(link, options) && !link.definesInTransactions()) {
      TableName name =
          link.resolve(new TableNames(link.dialect()).parse(options.get(JdbcSinkKeys.TABLE)));
      choice =
          RenameChoice.confirm(
              RenameChoice.toComplete(link, Map.of(name, options)), context, table);
    } else if (keyed) {
      choice = forKeys(link, List.of(table));
    } else if (table.isPresent()
        && ReadTables.include(
            context.inputs(), options, link.dialect().syntax(), table.get().name())) {
      choice = inSession(link, "the source reads the target");
    } else {
      choice =
          RenameChoice.forOne(
              link,
              options,
              context,
              input,
              table,
              inOneProcess(link, JdbcSinkKeys.empties(options), List.of(table)));
    }
    boolean recorded = context.movesPositions();
    return recorded && choice.way().stages() ? staging(choice.reason()) : choice;
  }

  /** Why a job's own keys rule out all other ways. */
  private static Optional<String> demandForStaging(Link link, Options options) {
    if (new UserStatements(link, List.of(options)).anyOutside()) {
      return Optional.of("a statement must run outside the transaction");
    }
    return JdbcSinkKeys.range(options).map(range -> "each row must be checked against \"replace\"");
  }

  /** The one way that is all or nothing and needs no table of runs. */
  private static WayChoice spooled(Link link, Options options, PlanContext context, Schema input)
      throws SQLException {
    String dialect = "the dialect " + link.dialect().name();
    String refusal = null;
    if (!link.connection().getMetaData().supportsTransactions()) {
      refusal =
          "this database has no transactions, so a failed load could leave some of its rows; to accept that, set \"commit\": \"direct\"";
    } else if (options.get(JdbcSinkKeys.MODE) == LoadMode.MIRROR) {
      throw context.invalid(
          JdbcSinkKeys.MODE.name(),
          "mirror needs a staging table, and " + dialect + " has none; use overwrite");
    } else if (JdbcSinkKeys.range(options).isPresent()) {
      throw context.invalid(
          JdbcSinkKeys.REPLACE.name(),
          "needs a staging table, and "
              + dialect
              + " has none; use append, with a DELETE in \"before\"");
    } else if (context.threads() == 0) {
      refusal =
          dialect
              + " lands all rows at once only from one process, with more than one connection allowed; run the job without the cluster, or set \"commit\": \"direct\" to have each task land by itself";
    } else if (options.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.STAGED) {
      refusal = dialect + " has no staging table; use atomic";
    } else if (AbsentValues.indexIn(input) >= 0) {
      refusal = "\"absent\": \"unchanged\" needs a staging table, and " + dialect + " has none";
    }
    if (refusal != null) {
      throw context.invalid(JdbcSinkKeys.COMMIT.name(), refusal);
    }
    return new WayChoice(LoadPlan.Way.SPOOLED, "");
  }

  /** The keys that give each of a job's many targets the one way that suits them all. */
  static Map<String, Object> forAll(Link link, Map<TableName, Options> templates)
      throws SQLException {
    List<TableName> targets = List.copyOf(templates.keySet());
    Collection<Options> keys = templates.values();
    if (keys.iterator().next().get(JdbcSinkKeys.COMMIT) != JdbcSinkKeys.Commit.ATOMIC
        || !link.loading().canRecordRuns()) {
      return Map.of();
    }
    List<Optional<Table>> tables = new ArrayList<>();
    for (TableName target : targets) {
      tables.add(link.find(target));
    }
    WayChoice choice;
    if (keys.stream().anyMatch(own -> Completer.isAsked(link, own))
        && !link.definesInTransactions()) {
      choice = RenameChoice.toComplete(link, templates);
    } else if (keys.stream().anyMatch(own -> own.get(JdbcSinkKeys.MODE).isKeyed())) {
      choice = forKeys(link, tables);
    } else {
      choice = inOneProcess(link, keys.stream().anyMatch(JdbcSinkKeys::empties), tables);
    }
    for (Options own : keys) {
      choice = demandForStaging(link, own).map(WayChoice::staging).orElse(choice);
    }
    if (choice.way() == LoadPlan.Way.ONE_TRANSACTION
        && keys.stream().noneMatch(own -> own.has(JdbcSinkKeys.BEFORE))
        && tables.stream().allMatch(Optional::isEmpty)) {
      choice = RenameChoice.forAll(link, targets, choice);
    }
    String way = Option.spelling(choice.way());
    return choice.reason().isEmpty()
        ? Map.of(WAY.name(), way)
        : Map.of(WAY.name(), way, REASON.name(), choice.reason());
  }

  /** Tasks fill a staging table side by side, so a session's own serves only for want of that. */
  private static WayChoice forKeys(Link link, List<Optional<Table>> targets) throws SQLException {
    Optional<Transactions> server = link.transactions();
    if (server.isPresent()
        && targets.size() <= MOST_TABLES_MADE
        && targets.stream().allMatch(Optional::isPresent)) {
      for (Optional<Table> target : targets) {
        if (!server.get().mayCreateBeside(link.connection(), target.orElseThrow().name())) {
          return inSession(link, KEYED);
        }
      }
    }
    return staging(KEYED);
  }

  private static WayChoice inOneProcess(Link link, boolean empties, List<Optional<Table>> targets)
      throws SQLException {
    if (link.loading().fitting().isPresent()) {
      return staging("this database fits its tables to the staged values");
    }
    List<Table> present = targets.stream().flatMap(Optional::stream).toList();
    if (targets.size() - present.size() > MOST_TABLES_MADE) {
      return staging("there are too many tables to make in one transaction");
    }
    Set<TableName> names = present.stream().map(Table::name).collect(Collectors.toSet());
    for (Table table : present) {
      Optional<String> obstacle = obstacle(link, empties, table, names);
      if (obstacle.isPresent()) {
        return present.size() == targets.size() && targets.size() <= MOST_TABLES_MADE
            ? inSession(link, obstacle.get())
            : staging(obstacle.get());
      }
    }
    return new WayChoice(LoadPlan.Way.ONE_TRANSACTION, "");
  }

  /** Why a table cannot take its rows a few at a time, as they come. */
  private static Optional<String> obstacle(
      Link link, boolean empties, Table table, Set<TableName> targets) throws SQLException {
    if (table.isView()) {
      return Optional.of(table.name() + " is a view, which hides its foreign keys");
    }
    for (ForeignKey key : ForeignKey.from(link, table.name())) {
      if (targets.contains(key.parent())) {
        return Optional.of(
            table.name() + " references " + (key.isLoop() ? "itself" : key.parent()));
      }
    }
    if (link.loading().defersChecks(link.connection(), table)) {
      return Optional.of("a check of " + table.name() + " may wait for the commit");
    }
    boolean blind = empties && Emptying.isBlind(link, table);
    return blind
        ? Optional.of("this account may not see all tables that reference " + table.name())
        : Optional.empty();
  }

  /** Staging that leaves no trace and needs no grant, where the server has that. */
  private static WayChoice inSession(Link link, String reason) throws SQLException {
    return link.transactions().isPresent() && link.stagingInSession().sessionSchema().isPresent()
        ? new WayChoice(LoadPlan.Way.SESSION_STAGING, reason)
        : staging(reason);
  }

  private static WayChoice staging(String reason) {
    return new WayChoice(LoadPlan.Way.STAGING, reason);
  }

  /** As the plan and the report say it. */
  String fact() {
    return way.label() + (reason.isEmpty() ? "" : ", because " + reason);
  }
}
