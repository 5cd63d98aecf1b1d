package io.ladle.dist.nightly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.engine.StoredPositions;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Variables;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table {@code t(id, at, note)}, and an incremental job that copies it to one kind of target. */
final class Nightly implements AutoCloseable {
  /** Where the rows go, and with them the position. */
  enum Target {
    FILES,
    TABLE,
    STATE_FOLDER,
    UPSERT,
    MERGE
  }

  private final InProcess ladle = new InProcess();
  private final TestDatabase source;
  private Target target;
  private boolean state;
  private final Path folder;
  private String keys = "\"table\": \"t\", \"incremental\": \"id\"";

  Nightly(String server, Target target, Path folder) {
    source = InProcess.database(server);
    this.target = target;
    this.folder = folder;
    source.execute(
        "CREATE TABLE t (id bigint PRIMARY KEY, at %s, note varchar(20))"
            .formatted(server.equals("postgres") ? "timestamp(0)" : "datetime"));
  }

  TestDatabase source() {
    return source;
  }

  Engine engine() {
    return ladle.engine();
  }

  /** Sets the source's keys. */
  Nightly reading(String sourceKeys) {
    keys = sourceKeys;
    return this;
  }

  Nightly by(String incremental) {
    return reading("\"table\": \"t\", \"incremental\": " + incremental);
  }

  Nightly into(Target other) {
    target = other;
    return this;
  }

  /** Keeps the position in a folder, whatever the target. */
  Nightly withState(boolean inFolder) {
    state = inFolder;
    return this;
  }

  String job() {
    String files = "{\"type\": \"file\", \"path\": \"%s/no/such/out\"%s}";
    String table = "\"table\": \"copy\", \"create\": true, \"key\": \"id\"";
    String sink =
        switch (target) {
          case FILES -> files.formatted(folder, "");
          case STATE_FOLDER -> files.formatted(folder, ", \"mode\": \"append\"");
          case MERGE -> files.formatted(folder, ", \"mode\": \"merge\"");
          case TABLE -> Jobs.jdbc(source, table);
          case UPSERT -> Jobs.jdbc(source, table + ", \"mode\": \"upsert\"");
        };
    if (state || target == Target.STATE_FOLDER) {
      sink += ", \"state\": \"" + folder + "/state\"";
    }
    return Jobs.job(Jobs.jdbc(source, keys), sink, 3);
  }

  JobReport runAllowingGaps() {
    return ladle.run(job().replace("\"tasks\"", "\"allow\": [\"gaps\"], \"tasks\""));
  }

  JobReport run() {
    return ladle.run(job());
  }

  JobReport refresh() {
    return engine().run(engine().parse(job()).withFullRefresh(true));
  }

  StoredPositions positions() {
    return new StoredPositions(
        engine(),
        engine()
            .parser(Variables.of(Map.of()))
            .withoutSinkCheck()
            .parse(JobJson.read(job().getBytes(UTF_8)), "job"));
  }

  /** The values of an expression in the target, by id. */
  List<String> copied(String expression) throws SQLException {
    return target == Target.TABLE || target == Target.UPSERT
        ? InProcess.column(source.connect(), "SELECT " + expression + " FROM copy ORDER BY id")
        : InProcess.inDuckDb(
            "SELECT %s FROM read_parquet('%s/no/such/out/part-*', union_by_name = true) ORDER BY id"
                .formatted(expression, folder));
  }

  /** Asserts that the target has each of the source's ids once. */
  void isWhole() throws SQLException {
    assertThat(copied("id"))
        .isEqualTo(InProcess.column(source.connect(), "SELECT id FROM t ORDER BY id"));
  }

  /** Inserts the ids from one to another, all with one time. */
  static String insert(long first, long last, String at) {
    String digit =
        "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
    int digits = Long.toString(last - first).length();
    String from =
        IntStream.range(0, digits)
            .mapToObj(i -> digit + " d" + i)
            .collect(Collectors.joining(", "));
    String number =
        IntStream.range(0, digits)
            .mapToObj(i -> "d" + i + ".d * 1" + "0".repeat(i))
            .collect(Collectors.joining(" + "));
    return "INSERT INTO t (id, at, note) SELECT %d + %s, %s, 'x' FROM %s WHERE %2$s <= %d"
        .formatted(first, number, at, from, last - first);
  }

  /** A transaction that has run a statement, and stays open. */
  Connection begin(String statement) throws SQLException {
    Connection connection = source.connect();
    connection.setAutoCommit(false);
    try (Statement open = connection.createStatement()) {
      open.execute(statement);
    }
    return connection;
  }

  @Override
  public void close() {
    source.close();
  }
}
