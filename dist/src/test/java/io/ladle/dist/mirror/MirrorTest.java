package io.ladle.dist.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mirrors that read all rows, and those with a cursor. */
final class MirrorTest {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, v int, region varchar(5), note varchar(9))";
  private static final String ROWS =
      "INSERT INTO t VALUES (1, 1, 'eu', 'a'), (2, 2, 'eu', 'b'), (3, 3, 'us', 'c'), (4, 4, 'eu', 'd'), (5, 5, 'eu', 'e')";

  @TempDir Path folder;

  private Mirror mirror(String from, String to, String incremental) {
    Mirror mirror = new Mirror(InProcess.database(from), to, incremental, folder);
    mirror.source().execute(TABLE, ROWS);
    return mirror;
  }

  @Test
  void unchangedRowsFireNoTriggerWithAKeyOrWithout() throws SQLException {
    try (Mirror mirror = mirror("postgres", "postgres", "")) {
      mirror
          .source()
          .execute(
              "CREATE TABLE loose AS SELECT id, '{}'::json AS j, 1.0::numeric AS n FROM t",
              "ALTER TABLE t ADD j json DEFAULT '[1]', ADD n numeric DEFAULT 1.0");
      mirror.sync();
      mirror
          .target()
          .execute(
              "CREATE SCHEMA audit",
              "CREATE TABLE audit.log (what text)",
              "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO audit.log VALUES (TG_TABLE_NAME || ' ' || TG_OP || ' ' || coalesce(NEW.id, OLD.id)); RETURN NULL; END $$",
              "CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION note()",
              "CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON loose FOR EACH ROW EXECUTE FUNCTION note()");
      mirror
          .source()
          .execute(
              "UPDATE t SET j = '[ 1]' WHERE id = 1",
              "UPDATE t SET id = 6 WHERE id = 2",
              "UPDATE loose SET id = 1 WHERE id = 3");
      mirror.sync();

      assertThat(mirror.stored("audit.log"))
          .containsExactly(
              "loose DELETE 3", "loose INSERT 1", "t DELETE 2", "t INSERT 6", "t UPDATE 1");
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres, postgres", "mysql, mysql", "postgres, folder"})
  void aCursorFindsDeletedAndMissedRowsAndReadsNoOthers(String from, String to)
      throws SQLException {
    try (Mirror mirror = mirror(from, to, "{'column': 'v'}")) {
      assertThat(mirror.sync()).containsEntry("t", 5L);
      assertThat(mirror.sync()).containsEntry("t", 0L);
      mirror
          .source()
          .execute(
              "DELETE FROM t WHERE id = 1",
              "UPDATE t SET v = 9, note = 'new' WHERE id = 2",
              "UPDATE t SET v = 0, note = 'late' WHERE id = 3",
              "INSERT INTO t VALUES (0, NULL, 'eu', 'old')");

      assertThat(mirror.sync()).containsEntry("t", 4L);
      mirror.source().execute("ALTER TABLE t ADD added int DEFAULT 7");
      assertThat(mirror.sync()).containsEntry("t", 5L);
    }
  }

  @Test
  void aFolderFollowsNumbersAndArraysThatOutgrowTheirTypes() throws SQLException {
    try (Mirror mirror = mirror("postgres", "folder", "{'column': 'v'}")) {
      mirror.source().execute("ALTER TABLE t ADD n numeric DEFAULT 1.5, ADD a int[]");
      mirror.run();
      mirror
          .source()
          .execute(
              "DELETE FROM t WHERE id > 2",
              "UPDATE t SET v = 9, n = 1 / 3.0, a = '{{1}}' WHERE id = 1");
      mirror.run();
      assertThat(mirror.stored("t"))
          .containsExactly(
              "1|9|eu|a|0.3333333333333333333300000000|[[1]]",
              "2|2|eu|b|1.5000000000000000000000000000|null");

      mirror.source().execute("UPDATE t SET v = 9, n = 'NaN', a = '{2}' WHERE id = 2");
      mirror.run();
      assertThat(mirror.stored("t"))
          .containsExactly("1|9|eu|a|0.33333333333333333333|{{1}}", "2|9|eu|b|NaN|{2}");

      mirror.source().execute("ALTER TABLE t ALTER v TYPE text");
      assertThatThrownBy(mirror::run).hasMessageContaining("--full-refresh");
    }
  }

  @Test
  void aRowThatChangesTwiceWithinOneTickOfItsCursorArrives() throws SQLException {
    try (Mirror mirror = mirror("postgres", "postgres", "{'column': 'changed'}")) {
      mirror
          .source()
          .execute(
              "ALTER TABLE t ADD changed date", "UPDATE t SET changed = DATE '2020-01-01' + id");
      mirror.sync();
      mirror.source().execute("UPDATE t SET note = 'again' WHERE id = 5");
      mirror.target().execute("DELETE FROM t WHERE id = 1");

      assertThat(mirror.sync()).containsEntry("t", 2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", 'incremental': {'column': 'v'}"})
  void aFilteredMirrorLeavesTheRowsOutsideItsFilter(String incremental) throws SQLException {
    try (Mirror mirror = mirror("postgres", "postgres", "")) {
      mirror.reading("'tables': '*', 'where': 'region = `eu`'" + incremental).run();
      mirror.target().execute("INSERT INTO t VALUES (3, 0, 'us', 'theirs')");
      mirror
          .source()
          .execute(
              "DELETE FROM t WHERE id IN (1, 2, 3)", "UPDATE t SET region = 'us' WHERE id = 4");
      mirror.run();
      assertThat(mirror.stored("t")).containsExactly("3|0|us|theirs", "5|5|eu|e");

      mirror.with("'transforms': [{'type': 'filter', 'where': 'id > 0'}]");
      assertThatThrownBy(mirror::run).hasMessageContaining("\"replace\"");
      mirror.writing("'replace': {'where': 'id > 3'}").run();
      assertThat(mirror.stored("t")).hasSize(2);
      mirror.writing("'replace': 'all'").run();
      assertThat(mirror.stored("t")).containsExactly("5|5|eu|e");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", 'incremental': {'column': 'v'}"})
  void aFilteredMirrorStopsBeforeItDeletesAFoldersOtherRows(String incremental)
      throws SQLException {
    try (Mirror mirror = mirror("postgres", "folder", "")) {
      mirror.reading("'tables': '*', 'where': 'region = `eu`'" + incremental).run();
      mirror.source().execute("UPDATE t SET v = 9 WHERE id = 1", "DELETE FROM t WHERE id = 2");
      mirror.run();
      assertThat(mirror.stored("t")).containsExactly("1|9|eu|a", "4|4|eu|d", "5|5|eu|e");

      mirror.reading("'tables': '*', 'where': 'id < 4'" + incremental);
      assertThatThrownBy(mirror::run).hasMessageContaining("\"replace\"");
      assertThat(mirror.stored("t")).hasSize(3);
      mirror.writing("'replace': 'all'").run();
      assertThat(mirror.stored("t")).containsExactly("1|9|eu|a", "3|3|us|c");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DROP note, ADD w text DEFAULT '01'", "ALTER v TYPE text USING '0' || v"})
  void aFilteredFolderNamesTheWayToOtherColumns(String change) throws SQLException {
    try (Mirror mirror = mirror("postgres", "folder", "")) {
      mirror.reading("'tables': '*', 'where': 'id = 1'").run();
      mirror.source().execute("ALTER TABLE t " + change);
      assertThatThrownBy(mirror::run).hasMessageContaining("$.sink.replace");

      mirror.writing("'replace': 'all'").run();
      assertThat(mirror.stored("t")).singleElement().asString().contains("|01");
    }
  }

  @Test
  void aFilteredTableFollowsItsSourcesTypes() throws SQLException {
    try (Mirror mirror = mirror("postgres", "postgres", "")) {
      mirror.reading("'tables': '*', 'where': 'id = 1'").run();
      mirror.source().execute("ALTER TABLE t ALTER v TYPE bigint USING v * 5000000000");
      mirror.run();
      assertThat(mirror.stored("t")).containsExactly("1|5000000000|eu|a");

      mirror.source().execute("ALTER TABLE t ALTER v TYPE text USING '007'");
      assertThatThrownBy(mirror::run).hasMessageContaining("--full-refresh");
      mirror.engine().run(mirror.spec().withFullRefresh(true));
      assertThat(mirror.stored("t")).containsExactly("1|007|eu|a");
    }
  }

  @Test
  void aFilterOfNumbersHoldsInAnotherDialectToo() throws SQLException {
    try (Mirror mirror = mirror("mysql", "postgres", "")) {
      mirror.run();
      mirror.source().execute("DELETE FROM t WHERE id > 1");
      mirror.reading("'tables': '*', 'where': 'id < 5 AND note IS NOT NULL'").run();

      assertThat(mirror.stored("t")).containsExactly("1|1|eu|a", "5|5|eu|e");
    }
  }

  @Test
  void changesPassThroughTransformsAndAChangedTransformReadsAllRows() throws SQLException {
    try (Mirror mirror = mirror("postgres", "postgres", "{'column': 'v'}")) {
      String transforms =
          "'transforms': [{'type': 'rename', 'columns': {'id': 'pk'}}, {'type': 'cast', 'columns': {'v': 'int64'}}, {'type': 'drop', 'columns': ['region']}%s]";
      mirror.source().execute("ALTER TABLE t ALTER note SET NOT NULL, ALTER v SET NOT NULL");
      mirror.with(transforms.formatted("")).run();
      mirror.source().execute("DELETE FROM t WHERE id > 2");

      assertThat(mirror.run().rowsRead()).isEqualTo(3);
      mirror.with(transforms.formatted(", {'type': 'mask', 'columns': ['note']}")).run();
      assertThat(mirror.stored("t")).containsExactly("1|1|****", "2|2|****");
    }
  }

  private String rejects() {
    return "'rejects': {'max': 9, 'path': '%s/bad'}".formatted(folder);
  }

  /** The source, a transform or the target's type refuses the note of the row 1. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      value = {
        "postgres; , 'types': {'note': 'string(1)'}; {'type': 'drop', 'columns': ['v']}",
        "mysql; ~~; {'type': 'cast', 'columns': {'note': 'string(1)'}}",
        "postgres; ~~; {'type': 'drop', 'columns': ['v']}"
      })
  void aBadRowKeepsItsStoredRowWhileOthersAreDeleted(String server, String types, String transform)
      throws SQLException {
    try (Mirror mirror = mirror("postgres", server, "")) {
      mirror
          .target()
          .execute("CREATE TABLE t (pk int PRIMARY KEY, v int, region text, note varchar(1))");
      mirror
          .reading("'table': 't'" + types)
          .into("'table': 't'")
          .with(
              rejects()
                  + ", 'transforms': [{'type': 'rename', 'columns': {'id': 'pk'}}, %s]"
                      .formatted(transform))
          .run();
      mirror
          .source()
          .execute(
              "UPDATE t SET note = 'long' WHERE id = 1",
              "UPDATE t SET note = 'x' WHERE id = 2",
              "DELETE FROM t WHERE id > 3");
      JobReport report = mirror.run();

      assertThat(Mirror.rows(mirror.target().connect(), "(SELECT pk, note FROM t) s"))
          .containsExactly("1|a", "2|x", "3|c");
      assertThat(List.of(report.rowsWritten(), report.rowsSkipped(), report.rowsRejected()))
          .containsExactly(1L, 1L, 1L);
      assertThat(report.rowsDeleted()).hasValue(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "folder", "iceberg"})
  void aMirrorThatCannotKeepABadRowsStoredRowStops(String to) throws SQLException {
    try (Mirror mirror = mirror("postgres", to, "")) {
      mirror.source().execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
      String keys = rejects() + ", 'transforms': [{'type': 'cast', 'columns': {'v': 'int8'}}]";
      mirror.with(keys).run();
      mirror.source().execute("UPDATE t SET v = 999 WHERE id = 1");

      assertThatThrownBy(mirror::run).hasMessageContainingAll("1 bad rows", "gaps");
      assertThat(mirror.stored("t")).hasSize(5);
      mirror.with(keys + ", 'allow': ['gaps']").run();
      assertThat(mirror.stored("t")).hasSize(4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"folder", "iceberg"})
  void aTargetThatIsWrittenAnewStopsOnlyAtABadRowThatItHas(String to) throws SQLException {
    try (Mirror mirror = mirror("postgres", to, "")) {
      mirror
          .source()
          .execute(
              "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (note, id)",
              "UPDATE t SET note = 'x,\"y'",
              "UPDATE t SET v = 999 WHERE id = 1");
      String keys =
          rejects()
              + ", 'transforms': [{'type': 'rename', 'columns': {'id': 'pk'}}, {'type': 'cast', 'columns': {'v': 'int8'}}]";
      mirror.with(keys).run();
      mirror.source().execute("DELETE FROM t WHERE id = 5");
      assertThat(mirror.run().rowsRejected()).isEqualTo(1);
      assertThat(mirror.stored("t")).hasSize(3);

      mirror.source().execute("UPDATE t SET v = 999 WHERE id = 2");
      assertThatThrownBy(mirror::run).hasMessageContainingAll("would lose 1 of them", "gaps");
      assertThat(mirror.stored("t")).hasSize(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void aDroppedColumnBecomesNullAndTheTargetsOwnStays(String server) throws SQLException {
    try (Mirror mirror = mirror("postgres", server, "")) {
      mirror.source().execute("DELETE FROM t WHERE id > 1");
      mirror.sync();
      mirror
          .target()
          .execute(
              "ALTER TABLE t ADD own int",
              "UPDATE t SET own = 7",
              server.equals("mysql")
                  ? "ALTER TABLE t MODIFY note varchar(9) NOT NULL DEFAULT 'x'"
                  : "ALTER TABLE t ALTER note SET NOT NULL, ALTER note SET DEFAULT 'x'");
      mirror.source().execute("ALTER TABLE t DROP note");
      mirror.run();
      mirror.source().execute("INSERT INTO t VALUES (2, 2, 'us')");
      mirror.run();
      assertThat(mirror.stored("t")).containsExactly("1|1|eu|null|7", "2|2|us|null|null");

      mirror.target().execute("ALTER TABLE t DROP note");
      mirror.run();
      mirror.target().execute("ALTER TABLE t ADD note int DEFAULT 8");
      mirror.run();
      assertThat(mirror.stored("t")).containsExactly("1|1|eu|7|8", "2|2|us|null|8");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      value = {"postgres; {'column': 'v'}", "mysql; ~~", "mariadb; ~~"})
  void aKeyMayChangeWhileAForeignKeyReferencesAnotherUniqueColumn(String server, String incremental)
      throws SQLException {
    try (Mirror mirror = new Mirror(InProcess.database(server), server, incremental, folder)) {
      for (TestDatabase database : List.of(mirror.source(), mirror.target())) {
        database.execute(
            "CREATE TABLE p (id int PRIMARY KEY, v int, code varchar(9) NOT NULL UNIQUE)",
            "CREATE TABLE c (id int PRIMARY KEY, v int, code varchar(9), FOREIGN KEY (code) REFERENCES p (code))");
      }
      mirror
          .source()
          .execute(
              "INSERT INTO p VALUES (1, 0, 'a'), (2, 0, 'b')",
              "INSERT INTO c VALUES (1, 0, 'a'), (2, 0, 'b')");
      mirror.sync();
      mirror.source().execute("UPDATE p SET id = 3, v = 1 WHERE id = 1");

      assertThat(mirror.sync()).containsKeys("p", "c");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void anUpdateRuleChangesNoChildThatTheSourceLeft(String server) throws SQLException {
    try (Mirror mirror =
        new Mirror(InProcess.database(server), server, "{'column': 'v'}", folder)) {
      for (TestDatabase database : List.of(mirror.source(), mirror.target())) {
        database.execute(
            "CREATE TABLE p (id int PRIMARY KEY, v int, code varchar(9) NOT NULL UNIQUE)",
            "CREATE TABLE c (id int PRIMARY KEY, v int, code varchar(9), FOREIGN KEY (code) REFERENCES p (code) ON UPDATE CASCADE)");
      }
      mirror
          .source()
          .execute(
              "INSERT INTO p VALUES (1, 0, 'a'), (2, 0, 'b')",
              "INSERT INTO c VALUES (1, 0, 'a'), (2, 0, 'b')");
      mirror.sync();
      mirror
          .source()
          .execute(
              "UPDATE p SET code = 'x', v = 1 WHERE id = 2",
              "UPDATE c SET v = 1 WHERE id = 2",
              "INSERT INTO p VALUES (4, 1, 'b')");
      mirror.sync();
      mirror
          .source()
          .execute("UPDATE p SET id = 3 WHERE id = 1", "INSERT INTO p VALUES (1, 2, 'y')");

      assertThatThrownBy(mirror::run).hasMessageContainingAll("ON UPDATE", "--full-refresh");
      mirror.check(mirror.engine().run(mirror.spec().withFullRefresh(true)));
    }
  }

  /** MySQL cannot index the type that other text gets. */
  @Test
  void textInAUniqueOrForeignKeyKeepsItsTypeInLaterRuns() throws SQLException {
    try (Mirror mirror = new Mirror(InProcess.database("postgres"), "mysql", "", folder)) {
      mirror
          .source()
          .execute(
              "CREATE TABLE absent (code text PRIMARY KEY)",
              "CREATE TABLE p (id int PRIMARY KEY, code text UNIQUE)",
              "CREATE TABLE c (id int PRIMARY KEY, code text REFERENCES p (code))",
              "CREATE TABLE o (id int PRIMARY KEY, code text REFERENCES absent)",
              "CREATE INDEX ON o (code)",
              "INSERT INTO p VALUES (1, 'a')",
              "INSERT INTO c VALUES (1, 'a')",
              "INSERT INTO o VALUES (1, NULL)");
      mirror.reading("'tables': ['p', 'c', 'o']").into("'table': '${table}', 'create': 'full'");
      mirror.sync();
      mirror.source().execute("INSERT INTO p VALUES (2, 'b')");
      mirror.sync();
      mirror.source().execute("INSERT INTO c VALUES (2, 'b')");
      mirror.reading("'tables': ['p', 'c']").into("'table': '${table}', 'create': true");

      assertThat(mirror.sync()).containsEntry("c", 2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void aParentsKeyMayChangeUnderItsChildrenAndItsUniqueValue(String server) throws SQLException {
    try (Mirror mirror =
        new Mirror(InProcess.database(server), server, "{'column': 'v'}", folder)) {
      for (TestDatabase database : List.of(mirror.source(), mirror.target())) {
        database.execute(
            "CREATE TABLE p (id int PRIMARY KEY, v int, name varchar(9) NOT NULL UNIQUE)",
            "CREATE TABLE c (id int PRIMARY KEY, v int, p int NOT NULL, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE)",
            "CREATE TABLE g (id int PRIMARY KEY, v int, c int, FOREIGN KEY (c) REFERENCES c (id) ON DELETE CASCADE)");
      }
      mirror
          .source()
          .execute(
              "INSERT INTO p VALUES (1, 0, 'a'), (2, 0, 'b')",
              "INSERT INTO c VALUES (1, 0, 1), (2, 0, 2)",
              "INSERT INTO g VALUES (1, 0, 1), (2, 0, 2)");
      mirror.sync();
      mirror
          .source()
          .execute(
              "UPDATE p SET id = 3 WHERE id = 1",
              "UPDATE c SET v = 1",
              "DELETE FROM p WHERE id = 2");

      assertThat(mirror.sync()).isEqualTo(Map.of("p", 3L, "c", 2L, "g", 1L));
    }
  }
}
