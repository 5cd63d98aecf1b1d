package io.ladle.dist.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * The jobs that wrote the samples, on a table {@code t} that has gained a third row since. Keys are
 * JSON with single quotes.
 */
final class SampleJobs implements AutoCloseable {
  static final String INCREMENTAL = "'table': 't', 'incremental': 'at'";

  final InProcess ladle = new InProcess();
  final TestDatabase database;
  final Path folder;

  SampleJobs(TestDatabase database, Path folder) {
    this.database = database;
    this.folder = folder;
    database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, at %s, amount numeric(8, 2), note text)"
            .formatted(database.url().contains("postgres") ? "timestamp(0)" : "datetime"),
        """
        INSERT INTO t VALUES (1, '2024-05-01 12:00', -1.5, ''), (2, '2024-05-01 12:00', NULL, 'Zoë'),
          (3, '2024-05-01 12:00', 3, 'Zulu')""");
  }

  String jdbc(String keys) {
    return Jobs.jdbc(database, keys);
  }

  /** The folder {@code out}, with more keys that each follow a comma. */
  String out(String more) {
    return "{'type': 'file', 'path': '%s/out'%s}".formatted(folder, more);
  }

  /** The job's key that names the folder {@code state}, to follow its sink. */
  String state() {
    return ", 'state': '%s/state'".formatted(folder);
  }

  static String job(String source, String sink) {
    return Jobs.job(source, sink).replace('\'', '"');
  }

  /** Runs a job, and tells how many rows it wrote. */
  long run(String source, String sink) {
    return ladle.run(job(source, sink)).rowsWritten();
  }

  List<String> column(String query) throws SQLException {
    return InProcess.column(database.connect(), query);
  }

  /** Has the database compare a folder's rows with those of {@code t}. */
  void assertHasEachRowOnce(String files) throws SQLException {
    database.execute("DROP TABLE IF EXISTS copy", "CREATE TABLE copy AS SELECT * FROM t LIMIT 0");
    run(files, jdbc("'table': 'copy'"));
    assertCopyHasEachRowOnce();
  }

  void assertCopyHasEachRowOnce() throws SQLException {
    String rows = "SELECT concat_ws('|', id, at, amount, note) FROM %s ORDER BY id";
    assertThat(column(rows.formatted("copy"))).isEqualTo(column(rows.formatted("t")));
  }

  @Override
  public void close() {
    database.close();
  }
}
