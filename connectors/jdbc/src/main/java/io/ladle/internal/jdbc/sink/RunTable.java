package io.ladle.internal.jdbc.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Transactions;
import io.ladle.api.option.Option;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The table {@code ladle_runs}, beside the target, through which the processes of atomic loads
 * agree. Its primary key gives each run one outcome, whoever comes first to record it.
 */
final class RunTable {
  /** What a row says. */
  enum Entry {
    /** The run's client keeps this row locked for as long as it lives. */
    LEASE,
    /** The run may have tables to remove. */
    STARTED,
    /** How the run ended. */
    OUTCOME,
    /** Loads that change a target's rows lock this one in turn. Its id stands for the target. */
    TURN,
    /** One of a mirror's {@link WrittenColumns}. Its detail stands for the mirror's source. */
    COLUMN
  }

  /** One row. */
  record Row(String id, String entry, String target, String detail, String written, long version) {
    boolean is(Entry kind) {
      return entry.equals(Option.spelling(kind));
    }
  }

  static final long VERSION = 1;
  static final String PUBLISHED = "published";
  static final String ABANDONED = "abandoned";
  static final String RENAMING = "renaming";
  static final String CREATES = "creates";
  static final String LOADS = "loads";
  static final String GIVEN_UP =
      "the run was given up, by its client or by \"ladle cleanup\"; run the job again";

  /** How long to wait for another's verdict on a run, which a transaction holds until it ends. */
  private static final int SETTLE_SECONDS = 600;

  private static final int KEY_COLUMNS = 2;
  private static final List<Column> COLUMNS =
      List.of(
          new Column("run_id", DataType.string(32)),
          new Column("entry", DataType.string(16)),
          new Column("target_table", DataType.string(256)),
          new Column("detail", DataType.string(16)),
          new Column("written_at", DataType.string(32)),
          new Column("format_version", DataType.INT32));

  private static final String ONE = " WHERE run_id = ? AND entry = ?";

  private final Link link;
  private final TableName name;
  private final String target;
  private final boolean beside;

  RunTable(Link link, TableName target) throws SQLException {
    this.link = link;
    name = link.ownTable(target, "ladle_runs");
    beside = Objects.equals(name.schema(), target.schema());
    this.target = beside ? target.name() : target.toString();
  }

  /** Whether a load needs it. A position's keeper may ask for the outcome in a later run. */
  static boolean records(Link link, LoadPlan plan) throws SQLException {
    return !plan.direct()
        && plan.way() != LoadPlan.Way.RENAME
        && plan.way() != LoadPlan.Way.SPOOLED
        && (!plan.way().shares() || plan.incremental() || link.transactions().isEmpty());
  }

  /**
   * Waits for other loads that change a target's rows, and keeps them off until the transaction
   * ends.
   *
   * @param recorded whether this load has the table of runs
   */
  static void takeTurn(Link link, TableName target, boolean recorded) throws SQLException {
    Optional<Transactions> server = link.transactions();
    if (server.isPresent()) {
      server.get().takeTurn(link.connection(), target);
    }
    if (recorded) {
      RunTable runs = new RunTable(link, target);
      runs.lock(runs.turn(), Entry.TURN);
      // Only in the target's schema does every account that loads it meet.
      if (!runs.beside) {
        link.execute(link.sql().lockTable(target));
      }
    }
  }

  /** Records, in the transaction that holds its rows, that a run was published. */
  void addPublished(String runId) throws SQLException {
    try {
      add(runId, Entry.OUTCOME, PUBLISHED);
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("23")) {
        throw new LadleException("cannot load " + target + ": " + GIVEN_UP, e);
      }
      throw e;
    }
  }

  boolean isOfTarget(Row row) {
    return row.target().equals(target);
  }

  TableName name() {
    return name;
  }

  boolean exists() throws SQLException {
    return link.find(name).isPresent();
  }

  /** Refuses a table of this name that the account cannot read, or that is not Ladle's. */
  void checkUsable() throws SQLException {
    if (exists()) {
      try {
        read("-", Entry.OUTCOME);
      } catch (SQLException e) {
        if (link.dialect().connector().isTransient(e)) {
          throw e;
        }
        throw new LadleException(
            "cannot use %s, where atomic loads are recorded: %s\nGrant this account SELECT, INSERT, UPDATE and DELETE on it, or set \"commit\": \"direct\"."
                .formatted(name, e.getMessage()),
            e);
      }
    }
  }

  /** The statement that makes the table, if it is absent. */
  Optional<String> creation() throws SQLException {
    return link.ownCreation(name, COLUMNS, KEY_COLUMNS);
  }

  void createIfAbsent() throws SQLException {
    link.createOwnIfAbsent(name, COLUMNS, KEY_COLUMNS);
  }

  /** Adds a row in the current transaction. */
  void add(String id, Entry entry, String detail) throws SQLException {
    String sql =
        "INSERT INTO %s (%s) VALUES (?, ?, ?, ?, ?, %s)"
            .formatted(link.quote(name), columns(), VERSION);
    try (PreparedStatement insert = prepare(sql, id, entry)) {
      insert.setString(3, target);
      insert.setString(4, detail);
      insert.setString(5, time(Instant.now()));
      if (detail.equals(ABANDONED)) {
        insert.setQueryTimeout(SETTLE_SECONDS);
      }
      insert.executeUpdate();
    }
  }

  /**
   * Adds a row as the transaction's first change, unless there is one. If another transaction is
   * adding it, this waits for that one's end.
   *
   * @return the row that was there, or nothing if this call added it
   */
  Optional<Row> claim(String id, Entry entry, String detail) throws SQLException {
    Optional<Row> earlier = read(id, entry);
    if (earlier.isPresent()) {
      return earlier;
    }
    try {
      add(id, entry, detail);
      return Optional.empty();
    } catch (SQLException e) {
      earlier = link.recover() ? read(id, entry) : Optional.empty();
      if (earlier.isEmpty()) {
        throw e;
      }
      return earlier;
    }
  }

  /** Replaces the outcome {@link #RENAMING} in the current transaction, if it is still that. */
  boolean resolve(String id, String outcome) throws SQLException {
    String sql =
        "UPDATE %s SET detail = '%s'%s AND detail = '%s'"
            .formatted(link.quote(name), outcome, ONE, RENAMING);
    try (PreparedStatement update = prepare(sql, id, Entry.OUTCOME)) {
      return update.executeUpdate() == 1;
    }
  }

  Optional<Row> read(String id, Entry entry) throws SQLException {
    return select(id, entry, UnaryOperator.identity());
  }

  /** Locks a row until the transaction ends, once whoever has it lets go. */
  void lock(String id, Entry entry) throws SQLException {
    if (select(id, entry, link.sql()::lockRows).isEmpty()) {
      throw new LadleException(
          "a row was removed from " + name + " while the job ran; run it again");
    }
  }

  /** Whether a run's client holds its lease. It ends the transaction. */
  boolean isAlive(String runId) throws SQLException {
    boolean held =
        select(runId, Entry.LEASE, link.sql()::lockFreeRows).isEmpty()
            && read(runId, Entry.LEASE).isPresent();
    link.connection().rollback();
    return held;
  }

  void remove(String id, Entry entry) throws SQLException {
    try (PreparedStatement delete = prepare("DELETE FROM " + link.quote(name) + ONE, id, entry)) {
      delete.executeUpdate();
    }
  }

  /**
   * Removes the outcome of the run whose position this transaction replaces, once its client has
   * learned it. A job that repeats would otherwise add a row here each time.
   */
  void forgetSettled(String runId) throws SQLException {
    if (!runId.isEmpty()
        && read(runId, Entry.OUTCOME).isPresent()
        && read(runId, Entry.STARTED).isEmpty()) {
      remove(runId, Entry.OUTCOME);
    }
  }

  List<Row> all() throws SQLException {
    try (PreparedStatement query = link.connection().prepareStatement(selectAll())) {
      return rows(query);
    }
  }

  /** The rows that a run removes when it ends. */
  List<Row> unfinished() throws SQLException {
    try (PreparedStatement query =
        link.connection().prepareStatement(selectAll() + " WHERE entry IN (?, ?)")) {
      query.setString(1, Option.spelling(Entry.STARTED));
      query.setString(2, Option.spelling(Entry.LEASE));
      return rows(query);
    }
  }

  /** The ids of the target's rows that have some detail. */
  Set<String> ids(Entry entry, String detail) throws SQLException {
    String sql = selectAll() + " WHERE target_table = ? AND entry = ? AND detail = ?";
    try (PreparedStatement query = prepare(sql, target, entry)) {
      query.setString(3, detail);
      return rows(query).stream().filter(this::isOfTarget).map(Row::id).collect(Collectors.toSet());
    }
  }

  /** The id of the target's {@link Entry#TURN}. */
  String turn() {
    return Hashing.sha256().hashString(target, UTF_8).toString().substring(0, 32);
  }

  /** A time as rows hold it, in a form that sorts as text. */
  static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private Optional<Row> select(String id, Entry entry, UnaryOperator<String> locking)
      throws SQLException {
    try (PreparedStatement query = prepare(locking.apply(selectAll() + ONE), id, entry)) {
      return rows(query).stream().findFirst();
    }
  }

  private String selectAll() {
    return "SELECT " + columns() + " FROM " + link.quote(name);
  }

  private static String columns() {
    return COLUMNS.stream().map(Column::name).collect(Collectors.joining(", "));
  }

  private PreparedStatement prepare(String sql, String id, Entry entry) throws SQLException {
    PreparedStatement statement = link.connection().prepareStatement(sql);
    statement.setString(1, id);
    statement.setString(2, Option.spelling(entry));
    return statement;
  }

  private static List<Row> rows(PreparedStatement query) throws SQLException {
    List<Row> rows = new ArrayList<>();
    try (ResultSet row = query.executeQuery()) {
      while (row.next()) {
        rows.add(
            new Row(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getLong(6)));
      }
    }
    return rows;
  }
}
