package io.ladle.testkit;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.ServerSession;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Transactions;
import io.ladle.api.job.JobReport;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.jdbc.sink.JdbcSink;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** One test's table in a dialect's database, and jobs that load CSV files into it. */
final class LoadBench implements AutoCloseable {
  private static final Set<Integer> BINARY_TYPES =
      Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

  private final Dialect dialect;
  private final Login login;
  private final Path folder;
  private final Connection connection;
  private final String table = "t" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());

  LoadBench(Dialect dialect, Login login, Path folder) throws SQLException {
    this.dialect = dialect;
    this.login = login;
    this.folder = folder;
    connection = login.connect(dialect);
  }

  /** The table's name, which needs no quotes. */
  String table() {
    return table;
  }

  /** Runs statements in which {@code $T} stands for the table. */
  void execute(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql.replace("$T", table));
      }
    }
  }

  /** A query's rows, as the database prints them, with a bar between values. */
  List<String> query(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql.replace("$T", table))) {
      while (row.next()) {
        StringJoiner values = new StringJoiner("|");
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
          values.add(row.getString(i));
        }
        rows.add(values.toString());
      }
    }
    return rows;
  }

  /** As {@link #query}, on a connection of its own. */
  List<String> aside(String sql) throws SQLException {
    try (LoadBench other = new LoadBench(dialect, login, folder)) {
      return other.query(sql.replace("$T", table));
    }
  }

  /** Has the server end a connection's session, if the dialect can. */
  boolean endSession(Connection victim) throws SQLException {
    Optional<ServerSession> session = dialect.connector().session(victim);
    if (session.isPresent()) {
      session.get().end(connection);
    }
    return session.isPresent();
  }

  List<String> rows() throws SQLException {
    return query("SELECT * FROM $T");
  }

  /** A column's values in the order of {@code id}, as the driver gives them in text or in bytes. */
  List<String> values(String from, String column) throws SQLException {
    String name = from.replace("$T", table);
    SqlColumn described =
        dialect
            .catalog()
            .describe(connection, "(SELECT " + column + " FROM " + name + ") q")
            .get(0);
    String value =
        dialect.types().map(described, Options.of(Map.of())).orElseThrow().select().apply(column);
    String sql = "SELECT " + value + " FROM " + name + " ORDER BY id";
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      boolean binary = BINARY_TYPES.contains(row.getMetaData().getColumnType(1));
      while (row.next()) {
        String text = binary ? Arrays.toString(row.getBytes(1)) : row.getString(1);
        values.add(row.wasNull() ? "NULL" : "'" + text + "'");
      }
    }
    return values;
  }

  Optional<Table> find(String name) throws SQLException {
    return dialect.catalog().find(connection, new TableName(null, dialect.syntax().fold(name)));
  }

  /** The names of the staging and hidden tables in the table's schema. */
  List<String> staging() throws SQLException {
    String schema =
        connection.getSchema() == null ? connection.getCatalog() : connection.getSchema();
    return dialect.catalog().list(connection).stream()
        .map(Table::name)
        .filter(name -> name.schema() == null || name.schema().equals(schema))
        .map(TableName::name)
        .filter(name -> name.matches("(?i)ladle_[a-z0-9]{16}(_.)?"))
        .toList();
  }

  /** Whether a session can stage rows in tables of its own. */
  boolean hasSessionTables() throws SQLException {
    Optional<Transactions> server = dialect.loading().orElseThrow().transactions(connection);
    return server.isPresent() && server.get().sessionSchema(connection).isPresent();
  }

  List<String> cleanup() throws IOException {
    return new JdbcSink(Extensions.of(dialect)).cleanup(Options.of(sink()));
  }

  PositionStore positions() {
    return new JdbcSink(Extensions.of(dialect)).positions(Options.of(sink()));
  }

  /** The sink's keys: those that reach the table, and the given pairs of name and value. */
  Map<String, Object> sink(Object... pairs) {
    Map<String, Object> sink = login.keys(Map.of("table", table));
    for (int i = 0; i < pairs.length; i += 2) {
      sink.put((String) pairs[i], pairs[i + 1]);
    }
    return sink;
  }

  /** A job that reads the files part-0.csv, part-1.csv and so on, with a task for each. */
  Job csv(String... contents) throws IOException {
    Path input = Files.createTempDirectory(folder, "input");
    for (int i = 0; i < contents.length; i++) {
      Files.writeString(input.resolve("part-" + i + ".csv"), contents[i]);
    }
    return new Job(Map.of("type", "file", "path", input.toString()), contents.length);
  }

  /** A job that reads another table of the database. */
  Job from(String other) {
    return new Job(sink("type", "jdbc", "table", other.replace("$T", table)), 1);
  }

  /** A job that reads the database's tables that match some patterns. */
  Job fromTables(String... patterns) {
    List<String> include = Stream.of(patterns).map(name -> name.replace("$T", table)).toList();
    return new Job(login.keys(Map.of("type", "jdbc", "tables", Map.of("include", include))), 1);
  }

  /** A job that reads a query of the database. */
  Job fromQuery(String query) {
    return new Job(login.keys(Map.of("type", "jdbc", "query", query.replace("$T", table))), 1);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** A job that lacks only its sink's keys. */
  final class Job {
    private final Map<String, Object> json = new LinkedHashMap<>();
    private final Map<String, Object> source;
    private Dialect used = dialect;

    private Job(Map<String, Object> source, int tasks) {
      this.source = new LinkedHashMap<>(source);
      json.put("source", this.source);
      json.put("tasks", tasks);
    }

    Job rejecting(int max) throws IOException {
      json.put(
          "rejects",
          Map.of("max", max, "path", Files.createTempDirectory(folder, "rejects").toString()));
      return this;
    }

    Job incrementally(String column) {
      source.put("incremental", Map.of("column", column));
      return this;
    }

    Job inTasks(int tasks) {
      json.put("tasks", tasks);
      return this;
    }

    /** Runs it into files, and gives a job that reads those. */
    Job via(String format) throws IOException {
      String path = Files.createTempDirectory(folder, format).resolve("rows").toString();
      run(Map.of("type", "file", "path", path, "format", format));
      return new Job(Map.of("type", "file", "path", path), 1);
    }

    Job through(Dialect other) {
      used = other;
      return this;
    }

    /** Runs it, with pairs of a sink's key and its value. */
    JobReport load(Object... pairs) throws IOException {
      Map<String, Object> sink = sink(pairs);
      sink.put("type", "jdbc");
      return run(sink);
    }

    private JobReport run(Map<String, Object> sink) throws IOException {
      json.put("sink", sink);
      // The contract judges what one run leaves behind.
      json.put("retries", 0);
      Engine engine = new Engine(new Configuration(), Extensions.of(used));
      return engine.run(engine.parse(new ObjectMapper().writeValueAsString(json)));
    }
  }
}
