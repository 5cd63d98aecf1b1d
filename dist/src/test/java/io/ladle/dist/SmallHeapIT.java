package io.ladle.dist;

import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.jdbc;
import static io.ladle.dist.harness.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A gigabyte or more goes through a 256 MB heap, with default options and no tuning of the URL. */
@Tag("heavy")
@ExtendWith(Shared.class)
final class SmallHeapIT {
  private final Distribution distribution;
  @TempDir private Path folder;

  SmallHeapIT(Distribution distribution) {
    this.distribution = distribution;
  }

  /** The values are slices of random bytes, which do not shrink in the writer's buffers. */
  @ParameterizedTest
  @CsvSource({"1000000, 1000", "300, 5000000"})
  void fromPostgres(int rows, int width) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE UNLOGGED TABLE t (id int, body bytea)",
          "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
          """
          WITH pool AS MATERIALIZED (
            SELECT string_agg(sha512(int4send(i)), '') AS bytes FROM generate_series(1, 100000) i)
          INSERT INTO t SELECT i, substring(bytes FROM 1 + i %% 1000 * 1001 + i / 1000 FOR %d)
          FROM pool, generate_series(1, %d) i
          """
              .formatted(width, rows));

      assertImported(database, rows, width);
    }
  }

  /** A view, since what is tested here is that the driver streams. */
  @ParameterizedTest
  @CsvSource({
    "mysql, 1000000, 1000",
    "mysql, 300, 5000000",
    "mariadb, 1000000, 1000",
    "mariadb, 300, 5000000"
  })
  void fromTheMysqlFamily(String server, int rows, int width) throws Exception {
    try (TestDatabase database =
        server.equals("mysql") ? TestDatabase.mysql() : TestDatabase.mariadb()) {
      database.execute(
          "CREATE TABLE n (i int PRIMARY KEY)",
          """
          INSERT INTO n WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i < 999)
          SELECT i FROM s
          """,
          """
          CREATE VIEW t AS SELECT a.i * 1000 + b.i + 1 AS id,
            REPEAT(CAST(LPAD(a.i * 1000 + b.i, 100, '-') AS BINARY), %d) AS body
          FROM n a, n b WHERE a.i * 1000 + b.i < %d
          """
              .formatted(width / 100, rows));

      assertImported(database, rows, width);
    }
  }

  private void assertImported(TestDatabase database, long rows, long width) throws Exception {
    distribution
        .job(folder, job(jdbc(database, "\"table\": \"t\""), file("out", "parquet")))
        .with("LADLE_OPTS", "-Xmx256m")
        .run()
        .succeeded();

    String written = "SELECT id, octet_length(body) FROM '" + folder + "/out/*.parquet'";
    String expected = "SELECT i, %d FROM generate_series(1, %d) g(i)".formatted(width, rows);
    assertThat(Sql.inDuckDb(Sql.difference(written, expected))).isZero();
  }
}
