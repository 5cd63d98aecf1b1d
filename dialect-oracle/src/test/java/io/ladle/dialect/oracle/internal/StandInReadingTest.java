package io.ladle.dialect.oracle.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.testkit.Login;
import io.ladle.testkit.SourceRun;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading from the stand-in, with the faults and missing grants that it can put on. */
final class StandInReadingTest extends OracleJobsContract {
  @Override
  protected Dialect dialect() {
    return StandIn.dialect();
  }

  @Override
  protected Login createDatabase() {
    return StandIn.database();
  }

  /** Oracle's default is 0, not to wait at all, and this is its value for no limit. */
  @Test
  void aLoadsDdlWaitsForWriters() throws SQLException {
    try (Connection connection = login().connect(dialect())) {
      dialect().loading().orElseThrow().prepareToLoad(connection);

      assertThat(Sql.texts(connection, "SELECT @DDL_LOCK_TIMEOUT FROM dual"))
          .containsExactly("1000000");
    }
  }

  @BeforeAll
  void createKeyedTable() throws SQLException {
    execute("CREATE TABLE keyed (id NUMBER(9) PRIMARY KEY)", fill("keyed", 400));
  }

  private SourceRun planWithout(String grants, String key, String source) throws IOException {
    return plan(Map.of(key, source, "properties", Map.of("standin.denied", grants)), 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DBMS_FLASHBACK            | physical | snapshot | ''",
        "DBA_EXTENTS               | range    | snapshot | SELECT_CATALOG_ROLE",
        "DBMS_FLASHBACK,V$DATABASE | physical | snapshot | EXECUTE on DBMS_FLASHBACK",
        "FLASHBACK                 | physical | snapshot | FLASHBACK on each table"
      })
  void aMissingGrantCostsOnlyWhatNeedsItAndThePlanSaysWhy(
      String grants, String strategy, String consistency, String reason) throws Exception {
    try (SourceRun run = planWithout(grants, "table", "keyed")) {
      Map<String, String> facts = run.explanation().facts();
      assertThat(facts.get("strategy")).startsWith(strategy);
      assertThat(facts.get("consistency")).startsWith(consistency);
      assertThat(String.join("; ", facts.values())).contains(reason);
      assertEvenAndWhole(run, 400, 4);
    }
  }

  @Test
  void anAccountWithNoFlashbackStillReadsOneState() throws Exception {
    execute("CREATE TABLE moving (id NUMBER(9) PRIMARY KEY)", fill("moving", 400));
    try (SourceRun run = planWithout("FLASHBACK", "table", "moving")) {
      execute("UPDATE moving SET id = id + 1000");
      assertEvenAndWhole(run, 400, 4);
    }
  }

  @Test
  void aQueryIsReadWithoutASnapshotByAnAccountThatLacksFlashback() throws Exception {
    try (SourceRun run = planWithout("FLASHBACK", "query", "SELECT id FROM keyed")) {
      assertThat(run.splits()).singleElement().asString().doesNotContain("AS OF");
      assertThat(run.rows()).hasSize(400);
    }
  }

  @Test
  void aQueryOrViewIsReadAsOfTheSnapshotInEveryTask() throws Exception {
    execute(
        "CREATE TABLE changing (id NUMBER(9))",
        fill("changing", 400),
        "CREATE VIEW of_changing AS SELECT id FROM changing");
    Map<String, String> by = Map.of("by", "id");
    String join = "SELECT c.id FROM changing c, keyed k WHERE k.id = c.id";
    try (SourceRun query = plan(Map.of("query", join, "split", by), 4);
        SourceRun view = plan(Map.of("table", "of_changing", "split", by), 4)) {
      execute("DELETE FROM changing");
      assertEvenAndWhole(query, 400, 4);
      assertEvenAndWhole(view, 400, 4);
    }
  }

  @Test
  void aTableInABigfileTablespaceIsCutAtTheRowidsOfItsSample() throws Exception {
    execute("CREATE TABLE huge (id NUMBER(9)) TABLESPACE big", fill("huge", 1000));
    try (SourceRun run = plan(Map.of("table", "huge"), 4)) {
      assertThat(run.explanation().facts().get("strategy")).startsWith("physical");
      assertEvenAndWhole(run, 1000, 4);
    }
  }

  @Test
  void rowidRangesShunIndexesUnlessTheFilterKeepsFewBlocks() throws Exception {
    execute("CREATE TABLE hinted (id NUMBER(9))", fill("hinted", 1000));
    try (SourceRun most = plan(Map.of("table", "hinted", "where", "id <= 800"), 2);
        SourceRun few = plan(Map.of("table", "hinted", "where", "id <= 20"), 2)) {
      assertThat(most.splits())
          .allMatch(sql -> sql.startsWith("SELECT /*+ NO_INDEX(\"HINTED\") */ "));
      assertThat(few.splits()).noneMatch(sql -> sql.contains("NO_INDEX"));
      assertEvenAndWhole(most, 800, 2);
    }
  }

  @Test
  void theSubqueriesOfAFilterAreReadAsOfTheSnapshotToo() throws Exception {
    execute("CREATE TABLE chosen (id NUMBER(9) PRIMARY KEY)", fill("chosen", 200));
    String listed = "id IN (SELECT id FROM chosen)";
    String correlated = "EXISTS (SELECT 1 FROM chosen c WHERE c.id = keyed.id)";
    try (SourceRun table = plan(Map.of("table", "keyed", "where", correlated), 2);
        SourceRun query = plan(Map.of("query", "SELECT id FROM keyed", "where", listed), 1);
        SourceRun inside = plan(Map.of("query", "SELECT id FROM keyed WHERE " + listed), 1)) {
      execute("DELETE FROM chosen");
      assertEvenAndWhole(table, 200, 2);
      assertEvenAndWhole(query, 200, 1);
      assertEvenAndWhole(inside, 200, 1);
    }
  }

  @Test
  void aFilterWhoseSubqueryCannotBeFlashedBackIsReadWithoutASnapshot() throws Exception {
    Map<String, ?> keys =
        Map.of(
            "table",
            "keyed",
            "where",
            "id IN (SELECT id FROM keyed)",
            "properties",
            Map.of("standin.denied", "FLASHBACK IN QUERIES"));
    try (SourceRun run = plan(keys, 1)) {
      assertThat(run.splits()).singleElement().asString().doesNotContain("AS OF");
      assertThat(run.rows()).hasSize(400);
    }
  }

  @Test
  void theJobsSqlMeetsTheSessionsOwnFormatsAndCutPointsDependOnNone() throws Exception {
    execute(
        "CREATE TABLE dated (id NUMBER(9), d DATE, x BINARY_DOUBLE)",
        fill("dated", 200),
        "UPDATE dated SET x = id / 8.0, d = CASE WHEN id <= 100 THEN DATE '2003-02-01' END");
    Map<String, String> german =
        Map.of("standin.NLS_DATE_FORMAT", "DD.MM.RR", "standin.NLS_NUMERIC_CHARACTERS", ",.");
    for (Map.Entry<String, Map<String, String>> session :
        Map.of("01-FEB-03", Map.<String, String>of(), "01.02.03", german).entrySet()) {
      Map<String, ?> keys =
          Map.of(
              "table",
              "dated",
              "where",
              "d = TO_DATE('" + session.getKey() + "')",
              "split",
              Map.of("by", "x"),
              "properties",
              session.getValue());
      try (SourceRun run = plan(keys, 2)) {
        assertEvenAndWhole(run, 100, 2);
      }
    }
  }

  @Test
  void aJulianDayIsNamedWithItsWayOn() throws Exception {
    execute(
        "CREATE TABLE julian (d DATE)",
        "INSERT INTO julian VALUES (TIMESTAMP '1500-02-28 12:00:00')");
    try (SourceRun run = plan(Map.of("table", "julian"), 1)) {
      assertThatThrownBy(run::rows).hasMessageContainingAll("\"D\"", "Gregorian", "\"types\"");
    }
  }

  @Test
  void aTableTooLargeToScanIsWeighedByASampleOfItsBlocks() throws Exception {
    execute("CREATE TABLE sampled (id NUMBER(9))", fill("sampled", 50_000));
    try (SourceRun run = plan(Map.of("table", "sampled", "where", "id <= 20000"), 2)) {
      assertEvenAndWhole(run, 20_000, 2);
    }
    try (Connection connection = login().connect(dialect())) {
      Table table =
          dialect().catalog().find(connection, new TableName(null, "SAMPLED")).orElseThrow();
      for (double fraction : new double[] {1e-12, 0.1, 1 - 1e-12}) {
        String sample = dialect().splitting().sample(table, fraction).orElseThrow();
        long rows =
            Sql.rows(connection, "SELECT COUNT(*) FROM " + sample, row -> row.getLong(1)).get(0);
        assertThat(rows).isBetween((long) (fraction * 45_000), (long) (fraction * 55_000) + 1);
      }
      execute("DROP TABLE sampled");
    }
  }

  @Test
  void aSnapshotWaitsOutADefinitionThatIsTooNewButNotForEver() throws Exception {
    FlashbackSnapshots snapshots = new FlashbackSnapshots(new OracleSyntax(), Duration.ZERO);
    Login empty = StandIn.database();
    try (Connection patient = connectWithRefusals(empty, 3);
        Connection hopeless = connectWithRefusals(empty, 1000)) {
      patient.createStatement().execute("CREATE TABLE fresh (id NUMBER)");
      List<Table> tables = dialect().catalog().list(patient);
      assertThat(snapshots.take(patient, tables)).containsOnlyDigits();
      assertThatThrownBy(() -> snapshots.take(hopeless, tables)).hasMessageContaining("ORA-01466");
    } finally {
      empty.drop().run();
    }
  }

  private Connection connectWithRefusals(Login database, int refusals) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("standin.tooNew", Integer.toString(refusals));
    return dialect().connector().connect(database.url(), properties);
  }

  @Test
  void aNameIsTheSchemasOwnBeforeItIsAPublicSynonym() throws Exception {
    execute(
        "CREATE USER sales IDENTIFIED BY x",
        "CREATE TABLE sales.orders (id NUMBER(9))",
        fill("sales.orders", 3),
        "CREATE PUBLIC SYNONYM orders FOR sales.orders",
        "CREATE PUBLIC SYNONYM keyed FOR sales.orders",
        "CREATE SYNONYM circle FOR circle");
    for (Map.Entry<String, Integer> table :
        Map.of("orders", 3, "sales.orders", 3, "keyed", 400).entrySet()) {
      try (SourceRun run = plan(Map.of("table", table.getKey()), 1)) {
        assertThat(run.rows()).hasSize(table.getValue());
      }
    }
    assertThatThrownBy(() -> plan(Map.of("table", "circle"), 1).close())
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("there is no table");
  }
}
