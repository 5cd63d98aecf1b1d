package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The part of the contract suite on ranges and on the choice of a strategy. */
abstract class SplitContract extends ContractFixture {
  private static final String KEY = " NOT NULL, PRIMARY KEY (k)";
  static final List<String> AWKWARD_TEXTS =
      List.of(
          "a'b", "a", "A", "B", "b", "é", "e", "É", "_x", "Z", "a ", "a\t", "?", "%", "数", "🚲",
          "z\\");

  @Test
  protected void rowsWhoseSplitColumnIsNullArriveOnce() throws Exception {
    String k = "k " + sqlType("INTEGER");
    assertThat(assertEachRowOnce(by(table(k, List.of("1", "2", "NULL", "NULL", "9")), "k"), 3))
        .hasSize(3);
    assertEven(by(table(k, rows(60, i -> "NULL")), "k"), 3);
  }

  @Test
  protected void thereAreAsManySplitsAsTasksUntilTheRowsRunOut() throws Exception {
    String table = table("k " + sqlType("INTEGER") + KEY, rows(23, i -> "" + (i + 1)));
    for (int tasks : List.of(1, 2, 7, 23, 50)) {
      assertThat(assertEachRowOnce(Map.of("table", table), tasks)).hasSize(Math.min(tasks, 23));
    }
    assertThat(assertEachRowOnce(by(table, "k"), 7)).hasSize(7).allMatch(rows -> rows >= 3);
  }

  @Test
  protected void theFirstAndLastRangesAreUnbounded() throws Exception {
    String table = table("k " + sqlType("INTEGER") + KEY, rows(20, i -> "" + i));
    Map<String, ?> keys = Map.of("table", table, "consistency", "per-task");
    try (SourceRun run = plan(keys, 3)) {
      execute("INSERT INTO " + table + " VALUES (21, -500), (22, 500)");
      assertThat(ids(run.rows())).hasSize(22).doesNotHaveDuplicates();
    }
  }

  @Test
  protected void textKeysAreCutInTheDatabasesOwnOrder() throws Exception {
    String k = "k " + sqlType("VARCHAR(40)");
    Random random = new Random(3);
    List<String> digests =
        rows(5000, i -> quoted(String.format(i % 2 == 0 ? "%016x" : "%016X", random.nextLong())));
    assertEven(by(table(k + KEY, digests), "k"), 8);
    String awkward = table(k, AWKWARD_TEXTS.stream().map(this::quoted).toList());
    assertThat(assertEachRowOnce(by(awkward, "k"), AWKWARD_TEXTS.size())).hasSizeGreaterThan(8);
  }

  @Test
  protected void uuidKeysAreCutEvenly() throws Exception {
    Random random = new Random(5);
    List<String> uuids =
        rows(2000, i -> literal("UUID", new UUID(random.nextLong(), random.nextLong()).toString()));
    assertEven(by(table("k " + sqlType("UUID") + KEY, uuids), "k"), 4);
  }

  @Test
  protected void keysAtTheEndsOfTheirTypeDoNotOverflow() throws Exception {
    List<String> high = rows(48, i -> "" + (Integer.MAX_VALUE - i));
    assertEven(by(table("k " + sqlType("INTEGER") + KEY, high), "k"), 4);
    List<String> ends = List.of("" + Long.MIN_VALUE, "" + Long.MAX_VALUE);
    assertThat(assertEachRowOnce(by(table("k " + sqlType("BIGINT") + KEY, ends), "k"), 8))
        .containsExactly(1, 1);
  }

  @Test
  protected void aCompositeKeyIsCutWithinItsFirstColumn() throws Exception {
    String columns =
        "region %s NOT NULL, n %s NOT NULL, PRIMARY KEY (region, n)"
            .formatted(sqlType("VARCHAR(10)"), sqlType("INTEGER"));
    String table = table(columns, rows(4000, i -> (i % 3 == 0 ? "'east', " : "'west', ") + i));
    assertEven(Map.of("table", table, "split", strategy("range")), 8);
  }

  @Test
  protected void cutPointsKeepTheTypeAndPrecisionOfDatesAndTimes() throws Exception {
    LocalDate first = LocalDate.of(2023, 1, 1);
    List<String> days = rows(400, i -> literal("DATE", first.plusDays(i).toString()));
    assertEven(by(table("k " + sqlType("DATE") + KEY, days), "k"), 8);
    List<String> micros =
        rows(1000, i -> literal("TIMESTAMP", "2023-10-29 02:30:00.%06d".formatted(i)));
    assertEven(by(table("k " + sqlType("TIMESTAMP(6)") + KEY, micros), "k"), 8);
  }

  @Test
  protected void noRowsStillGiveASplitAndASchema() throws Exception {
    String empty = table("k " + sqlType("INTEGER") + KEY, List.of());
    String full = table("k " + sqlType("INTEGER") + KEY, rows(50, i -> "" + i));
    for (String strategy : List.of("auto", "physical", "range", "paging")) {
      assertEachRowOnce(Map.of("table", empty, "split", strategy(strategy)), 4);
      try (SourceRun run =
          plan(Map.of("table", full, "where", "k < 0", "split", strategy(strategy)), 4)) {
        assertThat(run.schema().size()).isEqualTo(2);
        assertThat(run.rows()).isEmpty();
      }
    }
  }

  @Test
  protected void skewedKeysHotValuesAndFiltersStillGiveEvenSplits() throws Exception {
    String columns = "hot " + sqlType("INTEGER") + ", k " + sqlType("BIGINT");
    List<String> rows =
        rows(20_000, i -> (i % 2 == 0 ? 7 : i) + ", " + (i < 19_000 ? i : (i - 18_990) * 2000L));
    String keyed = table(columns + KEY, rows);
    assertEven(Map.of("table", keyed), 8);
    assertEven(by(keyed, "k"), 8);
    assertEven(by(keyed, "hot"), 8);
    assertEven(Map.of("table", keyed, "where", "id > 18000"), 8);
    assertEven(by(table(columns, rows.subList(0, 2000)), "hot"), 8);
  }

  @Test
  protected void everyRowIsInExactlyOneSplitWhateverTheJob() throws Exception {
    Random random = new Random(20_240_229);
    String columns =
        "a %s, b %s, c %s"
            .formatted(sqlType("INTEGER"), sqlType("VARCHAR(10)"), sqlType("TIMESTAMP(6)"));
    List<String> texts = AWKWARD_TEXTS.stream().map(this::quoted).toList();
    List<String> times = rows(5, i -> literal("TIMESTAMP", "1969-12-31 23:59:59.99999" + i));
    List<List<String>> domains = List.of(List.of("-1", "0", "0", "0", "7"), texts, times);
    IntFunction<String> row =
        i ->
            domains.stream()
                .map(values -> random.nextInt(4) == 0 ? "NULL" : pick(values, random))
                .collect(Collectors.joining(", "));
    List<String> tables =
        List.of(
            table(columns, rows(300, row)), table(columns + ", PRIMARY KEY (id)", rows(700, row)));
    for (int round = 0; round < 24; round++) {
      Map<String, Object> keys = new HashMap<>();
      String table = pick(tables, random);
      if (random.nextInt(4) == 0) {
        keys.put("query", "SELECT id, c, b, a FROM " + table);
      } else {
        keys.put("table", table);
      }
      if (random.nextBoolean()) {
        keys.put("where", pick(List.of("a = 0 OR b IS NULL", "id > 250", "c IS NULL"), random));
      }
      List<String> by = new ArrayList<>(List.of("a", "b", "c"));
      Collections.shuffle(by, random);
      by.replaceAll(column -> column + pick(List.of("", " DESC"), random));
      String strategy = pick(List.of("range", "range", "range", "paging"), random);
      keys.put("split", Map.of("strategy", strategy, "by", by.subList(0, 1 + random.nextInt(3))));
      assertEachRowOnce(keys, 2 + random.nextInt(8));
    }
  }

  private static String pick(List<String> values, Random random) {
    return values.get(random.nextInt(values.size()));
  }

  @Test
  protected void splitsInTurnKeepTheJobsOrder() throws Exception {
    List<String> rows = rows(200, i -> i % 10 == 0 ? "NULL" : "" + i * 37 % 101);
    String table = table("k " + sqlType("INTEGER") + ", PRIMARY KEY (id)", rows);
    List<Long> sorted =
        serverIds(
            "SELECT id FROM "
                + table
                + " ORDER BY CASE WHEN k IS NULL THEN 0 ELSE 1 END, k DESC, id");
    for (String strategy : List.of("auto", "range", "paging")) {
      Map<String, ?> keys =
          Map.of("table", table, "orderBy", List.of("k desc", "id"), "split", strategy(strategy));
      try (SourceRun run = plan(keys, 4)) {
        assertThat(ids(run.rows())).as(strategy).isEqualTo(sorted);
      }
    }
  }

  @Test
  protected void aViewWithNoKeyIsReadInOneSplitAndThePlanSaysWhy() throws Exception {
    String table = table("k " + sqlType("INTEGER") + KEY, rows(30, i -> "" + i));
    String view = freshName();
    execute(
        "CREATE VIEW %s AS SELECT a.id, b.k FROM %s a LEFT JOIN %s b ON b.id = a.id + 10"
            .formatted(view, table, table));
    assertThat(assertEachRowOnce(Map.of("table", view), 4)).containsExactly(30);
    try (SourceRun run = plan(Map.of("table", view), 4)) {
      assertThat(run.explanation().facts().get("reason")).contains("view has no primary key");
    }
    assertEven(by(view, "k"), 3);
  }

  @Test
  protected void aTableWithNoKeyIsCutByStorageJustWhereThatIsDeclared() throws Exception {
    String filler = quoted("x".repeat(200));
    String table = table("filler " + sqlType("VARCHAR(200)"), rows(4000, i -> filler));
    List<Integer> sizes = assertEachRowOnce(Map.of("table", table), 4);
    try (SourceRun run = plan(Map.of("table", table, "split", strategy("physical")), 4)) {
      if (has(Trait.PHYSICAL_SPLITS)) {
        assertThat(sizes).hasSize(4).doesNotContain(0);
        assertThat(run.explanation().facts().get("strategy")).startsWith("physical");
        assertThat(run.explanation().warnings()).isEmpty();
      } else {
        assertThat(sizes).hasSize(1);
        assertThat(run.explanation().warnings()).anyMatch(text -> text.contains("physical splits"));
      }
    }
  }
}
