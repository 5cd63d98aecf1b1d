package io.ladle.dist.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobSpec;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the binlog of MySQL and MariaDB leaves out, or has in another form. */
@Tag("heavy")
@ResourceLock(Mirror.LOGS)
final class BinlogTest {
  private static final String TABLE =
      "CREATE TABLE t (note varchar(9), id int PRIMARY KEY, j json)";
  private static final String ROWS =
      "INSERT INTO t (id, note) VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e')";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void cascadesFromATableOutsideTheJobArrive(String server) throws SQLException {
    try (Mirror mirror = Mirror.byLog(server, "postgres", folder)) {
      mirror
          .source()
          .execute(
              TABLE,
              ROWS,
              "CREATE TABLE c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE ON UPDATE CASCADE)",
              "CREATE TABLE g (id int PRIMARY KEY, c int, FOREIGN KEY (c) REFERENCES c (id) ON DELETE SET NULL)",
              "INSERT INTO c SELECT id, id FROM t",
              "INSERT INTO g SELECT id, id FROM t");
      mirror.reading("'tables': ['c', 'g'], 'incremental': {'log': true}").sync();
      mirror.source().execute("DELETE FROM t WHERE id = 1");
      assertThat(mirror.sync()).isEqualTo(Map.of("c", 1L, "g", 1L));
      mirror.source().execute("UPDATE t SET id = 9 WHERE id = 2");
      assertThat(mirror.sync()).isEqualTo(Map.of("c", 1L, "g", 0L));

      mirror.source().execute("UPDATE t SET note = 'x'");
      assertThat(mirror.run().tables().get(0).source().facts()).doesNotContainKey("compares");
    }
  }

  /** MySQL logs its cascades from 9.6 on. */
  @Test
  void aChildThatACascadeMovesToAnothersKeyArrives() throws SQLException {
    try (Mirror mirror = Mirror.byLog("mariadb", "folder", folder)) {
      mirror
          .source()
          .execute(
              TABLE,
              ROWS,
              "CREATE TABLE c (t int, n int, item varchar(9), PRIMARY KEY (t, n), FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE ON UPDATE CASCADE)",
              "INSERT INTO c SELECT id, 1, note FROM t");
      mirror.reading("'tables': ['c'], 'incremental': {'log': true}").sync();
      mirror.source().execute("DELETE FROM t WHERE id = 5");
      assertThat(mirror.sync()).containsEntry("c", 1L);
      mirror.source().execute("DELETE FROM t WHERE id = 1", "UPDATE t SET id = 1 WHERE id = 2");
      mirror.sync();

      assertThat(mirror.stored("c")).containsExactly("1|1|b", "3|1|c", "4|1|d");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void sessionsThatLogInOtherWaysLoseNothing(String server) throws SQLException {
    try (Mirror mirror = Mirror.byLog(server, server, folder)) {
      mirror.source().execute(TABLE, ROWS);
      mirror.sync();
      mirror
          .source()
          .execute(
              "SET binlog_row_image = MINIMAL",
              "UPDATE t SET note = 'x' WHERE id = 1",
              "FLUSH BINARY LOGS",
              "UPDATE t SET id = 9 WHERE id = 2");
      assertThat(mirror.sync()).containsEntry("t", 3L);

      mirror
          .source()
          .execute(
              "SET binlog_format = STATEMENT", "/* odd */ UPDATE t SET note = 'y' WHERE id = 3");
      mirror.sync();
      try (Connection xa = mirror.source().connect();
          Statement sql = xa.createStatement()) {
        for (String step :
            List.of("XA START 'x'", "DELETE FROM t WHERE id = 4", "XA END 'x'", "XA PREPARE 'x'")) {
          sql.execute(step);
        }
        mirror.sync();
        sql.execute("XA COMMIT 'x'");
      }
      mirror.sync();
      if (server.equals("mysql")) {
        mirror
            .source()
            .execute(
                "SET binlog_transaction_compression = ON",
                "UPDATE t SET j = JSON_ARRAY(1, REPEAT('a', 500))");
        mirror.sync();
        mirror
            .source()
            .execute(
                "SET binlog_row_value_options = PARTIAL_JSON",
                "UPDATE t SET j = JSON_SET(j, '$[0]', 2)");
        mirror.sync();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void anAccountNeedsOnlyWhatThePlanLists(String server) throws SQLException {
    try (Mirror mirror = Mirror.byLog(server, "folder", folder)) {
      String user = mirror.source().name();
      mirror
          .source()
          .execute(
              TABLE.replace(", j json", ""),
              ROWS,
              "CREATE USER " + user + " IDENTIFIED BY 'secret'",
              "GRANT SELECT ON " + user + ".* TO " + user);
      JobSpec job =
          mirror
              .engine()
              .parse(
                  mirror
                      .job()
                      .replaceFirst(
                          "\"user\": \"\\w+\", \"password\": \"\\w+\"",
                          "\"user\": \"" + user + "\", \"password\": \"secret\""));
      assertThatThrownBy(() -> mirror.engine().plan(job))
          .hasMessageContainingAll("REPLICATION SLAVE", "REPLICATION CLIENT");

      mirror.source().execute("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
      mirror.engine().run(job);
      mirror.source().execute("DELETE FROM t WHERE id = 1");
      assertThat(mirror.check(mirror.engine().run(job))).containsEntry("t", 1L);
    }
  }
}
