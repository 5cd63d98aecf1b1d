package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dialect.generic.GenericDialects;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** With its own dialect absent, PostgreSQL stands for a server that Ladle does not know. */
class GenericOnServerTest {
  private static final String EVERY_TYPE =
      """
      CREATE TYPE mood AS ENUM ('calm', 'cross');
      CREATE TABLE t (id bigint PRIMARY KEY, b boolean, s smallint, f real, d float8,
        n numeric(30, 10), wide numeric, v varchar(5), x text, raw bytea, day date, clock time,
        at timestamp, moment timestamptz, u uuid, doc jsonb, m mood);
      INSERT INTO t VALUES (-9223372036854775808, true, -1, 0.1, 0.30000000000000004,
        12345678901234567890.0123456789, 1.50, '城🚲', repeat('a\\', 100), '\\x00ff', '1500-03-01',
        '23:59:59.999999', '2024-03-10 02:30:00.000001', '2024-11-03 05:30:00.5+00',
        '00000000-0000-0000-0000-00000000000a', '{"a": 1}', 'cross');
      INSERT INTO t (id) VALUES (2)""";

  private final Engine engine =
      new Engine(new Configuration(), Extensions.of(new GenericDialects()));
  private final TestDatabase database = TestDatabase.postgres();

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  private void copy(String from, String to) {
    engine.run(engine.parse(Jobs.job(jdbc(from), jdbc(to))));
  }

  private String jdbc(String keys) {
    return Jobs.jdbc(database, keys.replace('\'', '"'));
  }

  private List<String> rows(String table) throws SQLException {
    return InProcess.column(database.connect(), "SELECT r::text FROM " + table + " r ORDER BY 1");
  }

  @Test
  void everyTypeReachesANewTableAndAnOldOne() throws SQLException {
    database.execute(EVERY_TYPE, "CREATE TABLE old (LIKE t INCLUDING ALL)");
    database.execute("INSERT INTO old (id, x) VALUES (2, 'stale')");

    copy("'table': 't'", "'table': 'made', 'create': true");
    copy("'table': 't'", "'table': 'old', 'mode': 'upsert'");

    assertThat(rows("made")).isEqualTo(rows("t"));
    assertThat(rows("old")).isEqualTo(rows("t"));
  }

  @Test
  void aTypeThatOnlyPassesForADoubleOrABooleanIsText() throws SQLException {
    database.execute(
        "CREATE TABLE t AS SELECT 92233720368547758.07::money AS coins, B'101'::bit(3) AS bits");

    copy("'table': 't'", "'table': 'made', 'create': true");

    assertThat(rows("made")).isEqualTo(rows("t"));
  }

  @Test
  void aFractionOfASecondThatTheColumnWouldRoundIsRefused() throws SQLException {
    database.execute(
        "CREATE TABLE t AS SELECT timestamp '2024-01-31 12:00:00.6' AS at",
        "CREATE TABLE whole (at timestamp(0))");

    assertThatThrownBy(() -> copy("'table': 't'", "'table': 'whole'"))
        .hasMessageContaining("12:00:00.6");
    assertThat(rows("whole")).isEmpty();
  }

  @Test
  void anIncrementalJobCarriesOnFromItsPosition() throws SQLException {
    database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
    String source = jdbc("'table': 't', 'incremental': {'column': 'id'}");
    String job =
        "{\"name\": \"nightly\", \"source\": %s, \"sink\": %s}"
            .formatted(source, jdbc("'table': 'made', 'create': true"));

    engine.run(engine.parse(job));
    database.execute("INSERT INTO t VALUES (3)");
    engine.run(engine.parse(job));

    assertThat(rows("made")).containsExactly("(1)", "(2)", "(3)");
  }
}
