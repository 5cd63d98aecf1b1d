package io.ladle.dist.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.engine.StoredPositions;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A source database, and a job that mirrors some of it to another database or to folders. */
final class Mirror implements AutoCloseable {
  /** A server has one log, so the tests that read or reset one take turns. */
  static final String LOGS = "change logs";

  private final InProcess ladle = new InProcess();
  private final TestDatabase source;
  private final Optional<TestDatabase> target;
  private final Path folder;
  private final boolean iceberg;
  private String sourceKeys;
  private String targetKeys = "'table': '${table}', 'create': true";
  private String sinkKeys = "";
  private String jobKeys = "";

  /**
   * A job of all tables.
   *
   * @param to the target's kind of server, or {@code folder} or {@code iceberg}
   */
  Mirror(TestDatabase source, String to, String incremental, Path folder) {
    this.source = source;
    this.folder = folder;
    target = to.matches("folder|iceberg") ? Optional.empty() : Optional.of(InProcess.database(to));
    iceberg = to.equals("iceberg");
    sourceKeys = "'tables': '*'" + (incremental.isEmpty() ? "" : ", 'incremental': " + incremental);
  }

  static Mirror byLog(String from, String to, Path folder) {
    return new Mirror(TestDatabase.withLog(from), to, "{'log': true}", folder);
  }

  TestDatabase source() {
    return source;
  }

  TestDatabase target() {
    return target.orElseThrow();
  }

  Engine engine() {
    return ladle.engine();
  }

  /** Each of these adds keys, in JSON with single quotes. A backtick stands for SQL's own quote. */
  Mirror reading(String keys) {
    sourceKeys = keys;
    return this;
  }

  Mirror into(String keys) {
    targetKeys = keys;
    return this;
  }

  Mirror writing(String keys) {
    sinkKeys = ", " + keys;
    return this;
  }

  Mirror with(String keys) {
    jobKeys = ", " + keys;
    return this;
  }

  String job() {
    String sink =
        target
            .map(to -> Jobs.jdbc(to, targetKeys + ", 'mode': 'mirror'" + sinkKeys))
            .orElse(
                (iceberg
                        ? "{'type': 'iceberg', 'catalog': {'type': 'hadoop', 'warehouse': '%s'}, 'table': 'out.${table}', 'mode': 'mirror'%s}"
                        : "{'type': 'file', 'path': '%s/out/${table}', 'mode': 'mirror'%s}")
                    .formatted(folder, sinkKeys));
    return "{'name': 'shop', 'source': %s, 'sink': %s%s}"
        .formatted(Jobs.jdbc(source, sourceKeys), sink, jobKeys)
        .replace('\'', '"')
        .replace('`', '\'');
  }

  JobSpec spec() {
    return engine().parse(job());
  }

  JobReport run() {
    return engine().run(spec());
  }

  /**
   * Runs the job, checks that each target is then right, and tells how many rows each table read.
   */
  Map<String, Long> sync() throws SQLException {
    return check(run());
  }

  Map<String, Long> check(JobReport report) throws SQLException {
    Map<String, Long> read = new TreeMap<>();
    for (JobReport table : report.tables()) {
      read.put(table.name(), table.rowsRead());
      if (target.isPresent()) {
        assertThat(rows(target().connect(), table.name()))
            .as(table.name())
            .isEqualTo(rows(source.connect(), table.name()));
      } else {
        assertThat(stored(table.name()))
            .as(table.name())
            .isEqualTo(rows(source.connect(), table.name()));
      }
    }
    return read;
  }

  /** What DuckDB reads for a table that is in no database. Iceberg's are first copied out. */
  String files(String table) {
    if (iceberg) {
      ladle.run(
          """
          {"source": {"type": "iceberg", "catalog": {"type": "hadoop", "warehouse": "%1$s"}, "table": "out.%2$s"},
           "sink": {"type": "file", "path": "%1$s/copy/%2$s", "mode": "overwrite"}}"""
              .formatted(folder, table));
    }
    return "read_parquet('%s/%s/%s/part-*')".formatted(folder, iceberg ? "copy" : "out", table);
  }

  List<String> stored(String table) throws SQLException {
    return target.isPresent()
        ? rows(target().connect(), table)
        : rows(DriverManager.getConnection("jdbc:duckdb:"), files(table));
  }

  /** A table's rows as a driver gives them, sorted. */
  static List<String> rows(Connection connection, String table) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (connection;
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT * FROM " + table)) {
      while (row.next()) {
        StringJoiner values = new StringJoiner("|");
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
          Object value = row.getObject(i);
          values.add(
              value instanceof byte[] bytes
                  ? HexFormat.of().formatHex(bytes)
                  : value instanceof Timestamp time
                      ? time.toLocalDateTime().toString()
                      : String.valueOf(value));
        }
        rows.add(values.toString());
      }
    }
    Collections.sort(rows);
    return rows;
  }

  /** A transaction that has run a statement at the source, and stays open. */
  Connection begin(String statement) throws SQLException {
    Connection connection = source.connect();
    connection.setAutoCommit(false);
    try (Statement open = connection.createStatement()) {
      open.execute(statement);
    }
    return connection;
  }

  void reset() throws IOException {
    new StoredPositions(engine(), spec()).set(Optional.empty(), Optional.empty());
  }

  @Override
  public void close() {
    if (source.url().startsWith("jdbc:postgresql")) {
      source.execute(
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database() AND NOT active");
    }
    source.close();
    target.ifPresent(TestDatabase::close);
  }
}
