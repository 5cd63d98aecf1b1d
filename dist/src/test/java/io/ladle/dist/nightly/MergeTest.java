package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.plan.Cancellation;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class MergeTest {
  private final InProcess ladle = new InProcess();
  private final TestDatabase database = TestDatabase.postgres();

  @TempDir Path folder;

  @AfterEach
  void drop() {
    database.close();
  }

  private String job(String source, String sinkKeys) {
    return Jobs.job(
        Jobs.jdbc(database, source),
        "{\"type\": \"file\", \"path\": \"%s/out\", \"mode\": \"merge\"%s}"
            .formatted(folder, sinkKeys),
        3);
  }

  private List<String> stored(String expression) throws SQLException {
    return InProcess.inDuckDb(
        "SELECT %s FROM '%s/out/**/part-*.parquet' ORDER BY 1".formatted(expression, folder));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", \"partitionBy\": \"half\""})
  void theNewestRowOfEachKeyStays(String sinkKeys) throws Exception {
    database.execute(
        "CREATE TABLE t AS SELECT i % 7 AS a, 'k' || i AS b, i % 2 AS half, 0 AS v FROM generate_series(1, 5000) i",
        "ALTER TABLE t ADD PRIMARY KEY (a, b)");
    String job = job("\"table\": \"t\", \"incremental\": \"v\"", sinkKeys);
    ladle.run(job);
    database.execute(
        "UPDATE t SET v = 1, half = 1 - half WHERE a = 3", "INSERT INTO t VALUES (9, 'new', 0, 2)");
    assertThat(ladle.run(job).rowsWritten()).isEqualTo(715);
    assertThat(ladle.run(job).rowsWritten()).isZero();
    String row = "a || b || ' ' || half || ' ' || v";
    assertThat(stored(row))
        .containsExactlyInAnyOrderElementsOf(
            InProcess.column(database.connect(), "SELECT " + row + " FROM t"));
  }

  /** The maps' files are compressed, and more than one pass can merge. */
  @Test
  void ofAKeyThatOneRunReadsSeveralTimesTheNewestStays() throws Exception {
    database.execute(
        "CREATE TABLE log AS SELECT i % 10 AS k, i FROM generate_series(1, 5000) i ORDER BY md5(i::text)");
    String hadoop =
        """
        "hadoop": {"mapreduce.task.io.sort.factor": "2", "mapreduce.map.output.compress": "true"},
        """;
    ladle.run(
        job("\"table\": \"log\", \"incremental\": \"i\"", ", \"key\": \"k\"")
            .replace("\"tasks\"", hadoop + "\"tasks\""));
    assertThat(stored("min(i) || ' ' || count(*)")).containsExactly("4991 10");
  }

  @Test
  void anAddedColumnIsNullInStoredRowsAndADroppedOneStopsTheJob() throws Exception {
    database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, a text)", "INSERT INTO t VALUES (1, 'one')");
    String job = job("\"table\": \"t\"", "");
    ladle.run(job);
    database.execute(
        "DELETE FROM t", "ALTER TABLE t ADD b int NOT NULL", "INSERT INTO t VALUES (2, 'two', 5)");
    ladle.run(job);
    database.execute("ALTER TABLE t DROP a");
    assertThatThrownBy(() -> ladle.run(job)).isInstanceOf(LadleException.class);
    assertThat(stored("concat(id, a, b)")).containsExactly("1one", "2two5");
  }

  @Test
  void aKeyThatTheStoredRowsLackIsRefused() throws Exception {
    database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
    ladle.run(job("\"table\": \"t\"", ""));
    database.execute(
        "DELETE FROM t", "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD b int PRIMARY KEY");
    assertThatThrownBy(() -> ladle.run(job("\"table\": \"t\"", "")))
        .hasMessageStartingWith("$.sink.key: the stored rows have no column \"b\"");
    assertThat(stored("id")).containsExactly("1", "2");
  }

  @Test
  void aMergeNeedsAKeyInEveryRow() {
    database.execute("CREATE TABLE t AS SELECT NULL::int AS id, 1 AS n");
    assertThatThrownBy(() -> ladle.run(job("\"table\": \"t\"", "")))
        .hasMessageStartingWith("$.sink.key: ");
    assertThatThrownBy(() -> ladle.run(job("\"table\": \"t\"", ", \"key\": \"id\"")))
        .hasMessageContainingAll("\"id\"", "NULL");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aMergeThatAnotherRunOvertakesPublishesNothing() throws Exception {
    database.execute(
        "CREATE TABLE t AS SELECT i AS id FROM generate_series(1, 1500) i",
        "ALTER TABLE t ADD PRIMARY KEY (id)");
    ladle.run(job("\"table\": \"t\"", ""));
    String slow =
        job("\"table\": \"t\"", "")
            .replace("\"tasks\"", "\"limits\": {\"rowsPerSecond\": 1000}, \"tasks\"");
    List<JobReport> rival = new ArrayList<>();
    assertThatThrownBy(
            () ->
                ladle
                    .engine()
                    .run(
                        ladle.engine().parse(slow),
                        progress -> {
                          if (rival.isEmpty()) {
                            rival.add(
                                ladle.run(
                                    job("\"query\": \"SELECT 0 AS id\"", "")
                                        .replace("\"merge\"", "\"append\"")));
                          }
                        },
                        new Cancellation()))
        .hasMessageContaining("no longer those that were merged");
    assertThat(stored("min(id) || ' ' || count(*)")).containsExactly("0 1501");
  }

  @Test
  void manyTablesMergeInOneJob() throws Exception {
    for (int i = 0; i < 6; i++) {
      database.execute(
          "CREATE TABLE t%d (id int PRIMARY KEY, n int)".formatted(i),
          "INSERT INTO t%d SELECT i, %1$d FROM generate_series(1, %1$d) i".formatted(i));
    }
    String job = job("\"tables\": \"*\"", "").replace("/out", "/out/${table}");
    ladle.run(job);
    database.execute("UPDATE t1 SET n = 100");
    ladle.run(job);
    assertThat(stored("count(*) || ' ' || sum(n)")).containsExactly("15 154");
  }
}
