package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that pass through unparsed give the same result as those that are parsed. */
class PassThroughTest {
  private static final Jobs JOBS = new Jobs(TestDatabase.postgres());

  /** Text from the characters and words that either side quotes, or that seem to be odd values. */
  private static final String TEXT =
      """
      (SELECT coalesce(string_agg((ARRAY['a', ',', '"', E'\\n', E'\\r', ' ', '\\', '.', '\\.', ' BC',
        'NaN', U&'\\FEFF', 'é🚲', 'plain words', E'\\t'])[1 + floor(random() * 15)], ''), '')
       FROM generate_series(1, floor(random() ^ 3 * 9)::int + g * 0))""";

  private static final String MOMENT =
      """
      CASE floor(random() * 40) WHEN 0 THEN 'infinity' WHEN 1 THEN '-infinity'
        ELSE timestamp '2000-01-01' + (random() - 0.2) * random() ^ 4 * interval '30000 years' END""";

  private static final String NUMBER = "((random() - 0.5) * 10 ^ (random() * 9 - 4))::numeric";

  private static final List<String> VALUES =
      List.of(
          TEXT,
          TEXT + "::char(6)",
          "to_json(" + TEXT + ")",
          "to_jsonb(ARRAY[" + TEXT + "])",
          "ARRAY[" + TEXT + "]",
          NUMBER + "::int4",
          "(" + NUMBER + " / 9)::int2",
          "(" + NUMBER + " * 1e13)::int8",
          NUMBER + "::numeric(9,3)",
          NUMBER + "::numeric(9,0)",
          NUMBER + "::numeric(38,19)",
          "CASE WHEN random() < 0.05 THEN 'NaN' ELSE " + NUMBER + " END",
          "md5(random()::text)::uuid",
          "(random() * 99)::int::bit(7)",
          "(" + MOMENT + ")::date",
          "(random() * interval '24 hours')::time(2)",
          "(" + MOMENT + ")::timestamp(3)",
          MOMENT);

  @TempDir Path temp;
  private int runs;

  @BeforeAll
  static void create() {
    StringBuilder columns = new StringBuilder();
    for (int i = 0; i < VALUES.size(); i++) {
      columns.append("CASE WHEN random() > 0.1 THEN %s END AS c%d, ".formatted(VALUES.get(i), i));
    }
    JOBS.execute(
        "SELECT setseed(0.14)",
        "CREATE TABLE seeded AS SELECT " + columns + "g FROM generate_series(1, 5000) g",
        "ALTER TABLE seeded ALTER c1 TYPE char(6), ALTER c8 TYPE numeric(9,3),"
            + " ALTER c9 TYPE numeric(9,0), ALTER c10 TYPE numeric(38,19)",
        "UPDATE seeded SET c0 = repeat('long, \"text\" ', g * 40000) WHERE g < 4");
  }

  @AfterAll
  static void drop() {
    JOBS.close();
  }

  private String csv(Map<String, Object> source, Map<String, Object> sinkKeys, Object... more)
      throws IOException {
    Path folder = temp.resolve("out-" + runs++);
    Map<String, Object> sink = new HashMap<>(Jobs.file(folder, "csv"));
    sink.putAll(sinkKeys);
    Jobs.run(source, sink, more);
    try (Stream<Path> files = Files.list(folder)) {
      return Files.readString(
          files.filter(file -> file.toString().endsWith(".csv")).findFirst().orElseThrow());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "c0", "c14, c0", "c17"})
  void theFileHasTheBytesOfTheParsingPath(String columns) throws IOException {
    String query = "SELECT " + columns + " FROM seeded ORDER BY g";

    String passed = csv(JOBS.query(query), Map.of(), "tasks", 1);

    assertThat(passed.lines().toList())
        .hasSizeGreaterThan(5000)
        .isEqualTo(csv(JOBS.query(query, "bulk", false), Map.of(), "tasks", 1).lines().toList());
    assertThat(passed).isEqualTo(csv(JOBS.query(query), Map.of("maxFileSize", "1g"), "tasks", 1));
  }

  @Test
  void rowsPassOnlyWhereNothingNeedsTheirValues() throws IOException {
    String all = "SELECT current_query() AS sent, * FROM seeded WHERE g = 9";
    List<Object> rename = List.of(Map.of("type", "drop", "columns", List.of("g")));

    assertThat(csv(JOBS.query(all), Map.of())).contains("FORMAT csv");
    assertThat(csv(JOBS.query(all), Map.of("null", "-"))).contains("FORMAT binary");
    assertThat(csv(JOBS.query(all), Map.of(), "transforms", rename)).contains("FORMAT binary");
    assertThat(csv(JOBS.query(all, "types", Map.of("g", "int64")), Map.of()))
        .contains("FORMAT binary");
    assertThat(csv(JOBS.query("SELECT true AS b, current_query() AS sent"), Map.of()))
        .contains("true,", "FORMAT binary");
  }

  /** The first set of columns passes whole; jsonb, bits and arrays each have the rows decoded. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "c0, c1, c2, c5, c6, c7, c8, c9, c10, c11, c12, c14, c15, c16, c17,"
            + " g % 2 = 0 AS b, (g / 7.0)::float4 AS f, c17::timestamptz AS z, convert_to(c0, 'UTF8') AS y",
        "c0, c3",
        "c13, c8",
        "c4, c17"
      })
  void aTableGetsTheValuesOfItsSource(String columns) throws SQLException {
    JOBS.execute(
        "DROP TABLE IF EXISTS given, made, filled, turned",
        "CREATE TABLE given AS SELECT g, %s FROM seeded".formatted(columns),
        "INSERT INTO given (g) SELECT generate_series(10001, 90000)",
        "CREATE TABLE filled (LIKE given)",
        "CREATE TABLE turned (LIKE given)",
        "ALTER TABLE turned DROP g, ADD g int");

    Jobs.run(JOBS.table("given"), JOBS.table("made", "create", true), "tasks", 2);
    Jobs.run(JOBS.table("given"), JOBS.table("filled"), "tasks", 2);
    Jobs.run(JOBS.table("given"), JOBS.table("turned"), "tasks", 2);

    assertThat(JOBS.differences("given", "made")).isEmpty();
    assertThat(JOBS.differences("given", "filled")).isEmpty();
    JOBS.execute(
        "ALTER TABLE given RENAME g TO h",
        "ALTER TABLE given ADD g int",
        "UPDATE given SET g = h",
        "ALTER TABLE given DROP h");
    assertThat(JOBS.differences("given", "turned")).isEmpty();
  }

  @Test
  void aRowThatTheTableRefusesIsShownWithItsValues() {
    JOBS.execute("CREATE TABLE checked (g int CHECK (g <> 70000), t text)");
    Map<String, Object> rows =
        JOBS.query("SELECT g, 'row ' || g AS t FROM generate_series(1, 90000) g");

    assertThatThrownBy(() -> Jobs.run(rows, JOBS.table("checked")))
        .hasMessageContaining("70000,row 70000");
  }

  @Test
  void aValueThatTheParsingPathRefusesIsRefused() {
    Map<String, Object> nan = JOBS.query("SELECT 'a' AS t, 'NaN'::numeric(5,2) AS n");
    assertThatThrownBy(() -> Jobs.run(nan, JOBS.table("nan", "create", true)))
        .hasMessageContaining("column \"n\": NaN does not fit decimal(5,2)");
    assertThatThrownBy(() -> csv(JOBS.query("SELECT 'NaN'::numeric(5,2) AS n"), Map.of()))
        .hasMessageContaining("column \"n\": NaN does not fit decimal(5,2)");
    String wide = "SELECT repeat('\"', 1000) AS a, repeat('b', 1001) AS b";
    assertThatThrownBy(() -> csv(JOBS.query(wide, "maxValueSize", 1000), Map.of()))
        .hasMessageContaining("column \"b\": a value is larger than the limit of 1000 bytes");
  }
}
