package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.dist.harness.Tables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Loads from one database into another, in one job with both plugins. */
@Tag("slow")
@ExtendWith(Shared.class)
final class CopyIT {
  @TempDir Path folder;

  private void copy(Distribution ladle, String source, String sink) throws Exception {
    ladle.job(folder, Jobs.job(source, sink, 3)).run().succeeded();
  }

  @Test
  void aTableComesBackUnchangedThroughMySqlAndParquet(Distribution ladle) throws Exception {
    try (Tables postgres = Tables.on("postgres");
        Tables mysql = Tables.on("mysql")) {
      postgres
          .database()
          .execute(
              """
              CREATE TABLE t (id bigint PRIMARY KEY, flag boolean, small smallint NOT NULL,
                price numeric(15, 2), wide numeric(38, 10), ratio float8, name varchar(20), note text,
                data bytea, day date, clock time, local timestamp, instant timestamptz, token uuid)
              """,
              """
              INSERT INTO t SELECT i, i % 2 = 0, i - 1000, i / -7.0, 10::numeric ^ 27 + i / 3.0,
                1 / i::float8, 'Zürich 🚲 ' || i, repeat(E'\\\\N\\t\\n"', i % 4), int4send(i),
                date '1582-10-01' + i, time '23:59:59.654321' - i * interval '1 s',
                timestamp '1969-12-31 23:59:59.000001' + i * interval '900 days',
                timestamptz '2023-10-29 00:30+00' + i * interval '1 h', md5(i::text)::uuid
              FROM generate_series(1, 2000) i
              """,
              "INSERT INTO t (id, small) VALUES (0, 0)",
              "CREATE TABLE back (LIKE t)");
      String table = "\"table\": \"t\"";
      String back = "\"table\": \"back\"";

      copy(ladle, postgres.jdbc(table), mysql.jdbc(table + ", \"create\": true"));
      copy(ladle, mysql.jdbc(table), Jobs.file("stop", "parquet"));
      copy(ladle, Jobs.file("stop", "parquet"), postgres.jdbc(back));

      assertThat(Sql.number(postgres.database(), Sql.difference("TABLE t", "TABLE back"))).isZero();
    }
  }

  /** MySQL rolls back the whole of the lighter transaction, which the test makes the load's. */
  @Test
  void aDirectLoadThatLosesADeadlockOnRow300StillLandsAll500(Distribution ladle) throws Exception {
    try (Tables mysql = Tables.on("mysql");
        Connection rival = mysql.database().connect();
        Statement sql = rival.createStatement()) {
      sql.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
      sql.execute("CREATE TABLE ballast (n INT)");
      Files.writeString(
          folder.resolve("rows.csv"),
          IntStream.rangeClosed(1, 500)
              .mapToObj(id -> id + ",1\n")
              .collect(Collectors.joining("", "id,v\n", "")));
      rival.setAutoCommit(false);
      sql.execute("INSERT INTO ballast VALUES (0)" + ", (0)".repeat(5000));
      sql.execute("INSERT INTO t VALUES (300, 0)");
      String job =
          "{\"source\": {\"type\": \"file\", \"path\": \"rows.csv\"}, \"sink\": %s, \"tasks\": 1}"
              .formatted(
                  mysql.jdbc("\"table\": \"t\", \"mode\": \"upsert\", \"commit\": \"direct\""));
      String waits =
          "SELECT 1 FROM performance_schema.data_locks WHERE object_schema = DATABASE() AND lock_status = 'WAITING'";

      try (Running run = ladle.job(folder, job).start()) {
        run.awaitMoment("row 300 waits", () -> !mysql.query(waits).isEmpty());
        // This can return only once the load, which holds row 1, has been rolled back.
        sql.execute("INSERT INTO t VALUES (1, 0)");
        rival.commit();
        run.finish().succeeded();
      }

      assertThat(mysql.query("SELECT CONCAT(COUNT(*), ' ', SUM(v)) FROM t"))
          .containsExactly("500 500");
    }
  }
}
