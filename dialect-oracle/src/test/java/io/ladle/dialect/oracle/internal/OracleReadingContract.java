package io.ladle.dialect.oracle.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.testkit.ReadingContract;
import io.ladle.testkit.SourceRun;
import io.ladle.testkit.Trait;
import io.ladle.testkit.TypeCase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract suite and Oracle's own cases, which the stand-in and a real server both run. */
abstract class OracleReadingContract extends ReadingContract {
  @Override
  protected Set<Trait> traits() {
    return Set.of(Trait.SHARED_SNAPSHOT, Trait.PHYSICAL_SPLITS, Trait.CASE_SENSITIVE_COLUMNS);
  }

  @Override
  protected String sqlType(String standard) {
    return switch (standard) {
      case "INTEGER" -> "NUMBER(10)";
      case "BIGINT" -> "NUMBER(19)";
      case "UUID" -> "RAW(16)";
      default -> standard.replace("VARCHAR", "VARCHAR2");
    };
  }

  @Override
  protected String literal(String standard, String text) {
    return standard.equals("UUID")
        ? "HEXTORAW('" + text.replace("-", "") + "')"
        : super.literal(standard, text);
  }

  @Override
  protected List<TypeCase> typeCases() {
    return OracleTypeCases.all();
  }

  static String fill(String table, int rows) {
    return "INSERT INTO " + table + " (id) SELECT LEVEL FROM dual CONNECT BY LEVEL <= " + rows;
  }

  /** Checks that the ids from 1 arrive once each, in even splits. */
  static void assertEvenAndWhole(SourceRun run, int rows, int tasks) throws IOException {
    List<Integer> ids = new ArrayList<>();
    assertThat(run.splits()).hasSize(tasks);
    for (int split = 0; split < tasks; split++) {
      List<List<String>> read = run.rows(split);
      assertThat(read.size()).isLessThanOrEqualTo((int) (1.15 * rows / tasks));
      read.forEach(row -> ids.add(Integer.valueOf(row.get(0))));
    }
    assertThat(ids.stream().sorted().toList())
        .isEqualTo(IntStream.rangeClosed(1, rows).boxed().toList());
  }

  @Test
  void anUnorderedQueryWithNoKeyIsPagedByRownumInTenTasks() throws Exception {
    execute("CREATE TABLE paged (id NUMBER(9))", fill("paged", 1000));
    Map<String, ?> keys =
        Map.of("query", "SELECT id FROM paged", "split", Map.of("strategy", "paging"));
    try (SourceRun run = plan(keys, 10)) {
      assertEvenAndWhole(run, 1000, 10);
      assertThat(run.splits().get(0)).contains("ROWNUM <= 100)", "> 0", "AS OF SCN");
      assertThat(run.splits().get(1)).contains("ROWNUM <= 200)", "> 100");
    }
  }

  @Test
  void partitionsAndSubpartitionsAreCutByRowidEachUnderItsOwnName() throws Exception {
    String columns = " (id NUMBER(9), k NUMBER(9)) PARTITION BY HASH (id)";
    execute(
        "CREATE TABLE parted" + columns + " PARTITIONS 4",
        "CREATE TABLE subparted"
            + columns
            + " SUBPARTITION BY HASH (k) SUBPARTITIONS 2 PARTITIONS 2",
        fill("parted", 3000),
        fill("subparted", 3000));
    for (String level : List.of("PARTITION", "SUBPARTITION")) {
      try (SourceRun run = plan(Map.of("table", level.replace("ITION", "ED")), 7)) {
        assertThat(run.splits()).allMatch(sql -> sql.contains("\" " + level + " (\""));
        assertThat(run.splits()).anyMatch(sql -> sql.contains("ROWID >= CHARTOROWID("));
        assertEvenAndWhole(run, 3000, 7);
      }
    }
  }

  @Test
  void anIndexOrganizedTableFallsBackToKeyRangesAndThePlanSaysWhy() throws Exception {
    execute("CREATE TABLE iot (id NUMBER(9) PRIMARY KEY) ORGANIZATION INDEX", fill("iot", 400));
    try (SourceRun run = plan(Map.of("table", "iot"), 4)) {
      assertThat(run.explanation().facts().get("strategy")).startsWith("range");
      assertThat(run.explanation().facts().get("reason")).contains("index-organized");
      assertEvenAndWhole(run, 400, 4);
    }
  }

  @Test
  void synonymsAndMaterializedViewsLeadToTheirRows() throws Exception {
    execute(
        "CREATE TABLE named (id NUMBER(9))",
        fill("named", 200),
        "CREATE SYNONYM nickname FOR named",
        "CREATE SYNONYM alias_of_alias FOR nickname",
        "CREATE MATERIALIZED VIEW frozen AS SELECT id FROM named");
    for (String name : List.of("alias_of_alias", "frozen")) {
      try (SourceRun run = plan(Map.of("table", name), 2)) {
        assertEvenAndWhole(run, 200, 2);
      }
    }
  }

  @Test
  void aColumnThatCannotBeReadStopsTheJobBeforeItStartsUnlessItIsLeftOut() throws Exception {
    execute("CREATE TABLE scans (id NUMBER(9), picture BFILE)", fill("scans", 1));
    assertThatThrownBy(() -> plan(Map.of("table", "scans"), 1).close())
        .isInstanceOf(LadleException.class)
        .hasMessageContainingAll("\"PICTURE\"", "BFILE", "leave it out");
    try (SourceRun run = plan(Map.of("table", "scans", "columns", "id"), 1)) {
      assertThat(run.rows()).containsExactly(List.of("1"));
    }
  }

  @Test
  void aLargeObjectIsReadUpToTheLimitAndRefusedPastIt() throws Exception {
    String text = "'" + "x".repeat(101) + "'";
    String bytes = "HEXTORAW('" + "00".repeat(101) + "')";
    Map<String, String> values =
        Map.of("CLOB", text, "LONG", text, "BLOB", bytes, "LONG RAW", bytes);
    for (Map.Entry<String, String> type : values.entrySet()) {
      String table = "big_" + type.getKey().replace(' ', '_');
      execute(
          "CREATE TABLE " + table + " (body " + type.getKey() + ")",
          "INSERT INTO " + table + " VALUES (" + type.getValue() + ")");
      try (SourceRun fits = plan(Map.of("table", table, "maxValueSize", 101), 1);
          SourceRun refused = plan(Map.of("table", table, "maxValueSize", 100), 1)) {
        assertThat(fits.rows()).hasSize(1);
        assertThatThrownBy(refused::rows).hasMessageContainingAll("\"BODY\"", "maxValueSize");
      }
    }
  }

  @Test
  void valuesPastTheRangeOfNanosecondsAreNamedAndArriveAsTextOnRequest() throws Exception {
    execute(
        "CREATE TABLE far (t TIMESTAMP(9), i INTERVAL DAY(9) TO SECOND(9),"
            + " z TIMESTAMP(9) WITH TIME ZONE, l TIMESTAMP(9) WITH LOCAL TIME ZONE)",
        "INSERT INTO far VALUES (TIMESTAMP '9999-12-31 23:59:59.999999999',"
            + " TO_DSINTERVAL('999999999 23:59:59.999999999'),"
            + " TIMESTAMP '1600-01-01 00:00:00 -03:30', TIMESTAMP '1600-01-01 00:00:00 -03:30')");
    for (String column : List.of("T", "I", "Z", "L")) {
      try (SourceRun run = plan(Map.of("table", "far", "columns", column), 1)) {
        assertThatThrownBy(run::rows).hasMessageContainingAll('"' + column + '"', "\"types\"");
      }
    }
    Map<String, String> types = Map.of("t", "string", "i", "string", "z", "string", "l", "string");
    try (SourceRun run = plan(Map.of("table", "far", "types", types), 1)) {
      assertThat(run.rows())
          .containsExactly(
              List.of(
                  "9999-12-31 23:59:59.999999999",
                  "+999999999 23:59:59.999999999",
                  "1600-01-01 00:00:00.000000000-03:30",
                  "1600-01-01 03:30:00.000000000+00:00"));
    }
  }

  @Test
  void aComputedNumberIsNeverTakenForAnInteger() throws Exception {
    execute("CREATE TABLE summed (id NUMBER)", fill("summed", 2));
    try (SourceRun run = plan(Map.of("query", "SELECT COUNT(*) n, AVG(id) mean FROM summed"), 1)) {
      assertThat(run.rows()).containsExactly(List.of("2", "1.5"));
    }
  }
}
