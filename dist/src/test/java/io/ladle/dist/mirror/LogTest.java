package io.ladle.dist.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.InProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mirrors that follow a log, on each kind of server. */
@Tag("heavy")
@ResourceLock(Mirror.LOGS)
final class LogTest {
  private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, note varchar(20))";
  private static final String ROWS =
      "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e')";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"postgres, postgres", "old-postgres, folder", "mysql, postgres", "mariadb, mysql"})
  void laterRunsReadWhatChanged(String from, String to) throws SQLException {
    try (Mirror mirror = Mirror.byLog(from, to, folder)) {
      mirror.source().execute(TABLE, ROWS, "CREATE TABLE loose AS SELECT * FROM t");
      assertThat(mirror.sync()).isEqualTo(Map.of("t", 5L, "loose", 5L));
      mirror
          .source()
          .execute(
              "UPDATE t SET note = 'x' WHERE id = 1",
              "UPDATE t SET id = 9 WHERE id = 2",
              "DELETE FROM t WHERE id = 3",
              "UPDATE loose SET id = 1",
              "CREATE TABLE added (id int PRIMARY KEY)",
              "INSERT INTO added VALUES (1)");
      assertThat(mirror.sync()).isEqualTo(Map.of("t", 4L, "loose", 5L, "added", 1L));

      try (Connection open = mirror.begin("INSERT INTO t VALUES (0, 'slow')")) {
        mirror.source().execute("INSERT INTO added VALUES (2)");
        assertThat(mirror.sync()).containsEntry("t", 0L).containsEntry("added", 1L);
        open.commit();
      }
      assertThat(mirror.sync()).containsEntry("t", 1L);

      mirror
          .source()
          .execute(
              "TRUNCATE TABLE added",
              "INSERT INTO added VALUES (3)",
              "ALTER TABLE t ADD n int DEFAULT 7");
      assertThat(mirror.sync()).containsEntry("t", 5L);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      value = {
        "postgres; uuid|char(3)|bytea|timestamptz(3)|date|numeric(20,2)|boolean; '123e4567-e89b-12d3-a456-426614174000', 'é''', '\\x00ff00', '2024-02-29 09:30:00.25+05', '1500-01-01', -12.50, true",
        "mysql; bigint unsigned|mediumint unsigned|char(3) CHARACTER SET latin1|varchar(9)|binary(3)|datetime(3)|timestamp|date|decimal(20,2); 18446744073709551615, 16777215, 'é€', 'a''\\\\🚲', X'ff', '1969-02-28 09:30:00.25', '2024-01-01 00:00:01', '2024-02-29', -12.50",
        "mariadb; int unsigned|tinyint|varchar(9)|varbinary(3)|datetime(6)|timestamp(2); 4294967295, -128, 'é ', X'00ff00', '2024-02-29 09:30:00.000001', '2024-01-01 00:00:01.5'"
      })
  void aKeyOfAnyUsualTypeIsFoundAgain(String server, String types, String values)
      throws SQLException {
    List<String> columns = List.of(types.split("\\|"));
    String definitions =
        IntStream.range(0, columns.size())
            .mapToObj(i -> "k" + i + " " + columns.get(i) + " NOT NULL, ")
            .collect(Collectors.joining());
    String key =
        IntStream.range(0, columns.size())
            .mapToObj(i -> "k" + i + ", ")
            .collect(Collectors.joining());
    try (Mirror mirror = Mirror.byLog(server, server, folder)) {
      String create =
          "CREATE TABLE t (v int, " + definitions + "n int, PRIMARY KEY (" + key + "n))";
      mirror.target().execute(create);
      mirror.source().execute(create);
      for (int n = 0; n < 5; n++) {
        mirror.source().execute("INSERT INTO t VALUES (0, " + values + ", " + n + ")");
      }
      mirror.sync();
      mirror.source().execute("UPDATE t SET v = 1 WHERE n = 0", "DELETE FROM t WHERE n = 1");

      assertThat(mirror.sync()).containsEntry("t", 2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void aRunOfSomeTablesKeepsTheLogForTheOthers(String server) throws SQLException {
    try (Mirror mirror = Mirror.byLog(server, "postgres", folder)) {
      mirror.source().execute(TABLE, ROWS, TABLE.replace(" t ", " u "), ROWS.replace(" t ", " u "));
      mirror.sync();
      mirror.source().execute("DELETE FROM t WHERE id = 1", "DELETE FROM u WHERE id = 1");

      assertThat(mirror.check(mirror.engine().run(mirror.spec().withOnly(List.of("t")))))
          .isEqualTo(Map.of("t", 1L));
      assertThat(mirror.sync()).isEqualTo(Map.of("t", 0L, "u", 1L));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "postgres; SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()",
        "mariadb; RESET MASTER"
      })
  void aLostLogStopsTheRunUntilAFullRefresh(String server, String loss) throws SQLException {
    try (Mirror mirror = Mirror.byLog(server, "postgres", folder)) {
      mirror.source().execute(TABLE, ROWS);
      mirror.sync();
      mirror.source().execute("DELETE FROM t WHERE id = 1", loss);

      assertThatThrownBy(mirror::run).hasMessageContaining("--full-refresh");
      assertThat(mirror.stored("t")).hasSize(5);
      mirror.check(mirror.engine().run(mirror.spec().withFullRefresh(true)));
      mirror.source().execute("DELETE FROM t WHERE id = 2");
      assertThat(mirror.sync()).containsEntry("t", 1L);
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres, wal_level", "mysql, log_bin"})
  void aPlanNamesTheSettingThatIsMissing(String server, String setting) {
    try (Mirror mirror =
        new Mirror(InProcess.database(server), "folder", "{'log': true}", folder)) {
      mirror.source().execute(TABLE);

      assertThatThrownBy(() -> mirror.engine().plan(mirror.spec())).hasMessageContaining(setting);
    }
  }
}
