package io.ladle.internal.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
  /** A column's type in Ladle and in DuckDB, the values that it holds, and others to ask for. */
  private record Sample(
      String name, String type, String sqlType, List<String> values, List<String> others) {}

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample(
              "i",
              "int8",
              "tinyint",
              List.of("-128", "-1", "0", "10", "127"),
              List.of("0.5", "-0.5", "1000", "1e1")),
          new Sample(
              "d",
              "decimal(6,2)",
              "decimal(6,2)",
              List.of("-1.00", "0.00", "0.05", "10.00", "10.10"),
              List.of("10.105", "-0.001", "99999")),
          new Sample(
              "w",
              "decimal(30,4)",
              "decimal(30,4)",
              List.of("-12345678901234567890.5", "0", "0.05", "10"),
              List.of("9.99999", "-12345678901234567890.50001")),
          new Sample(
              "n",
              "numeric",
              "decimal(20,5)",
              List.of("-1.000", "0.0", "10.1", "100", ".5"),
              List.of("99.9", "-2")),
          new Sample(
              "f",
              "float64",
              "double",
              List.of("'NaN'", "'-Infinity'", "'-0.0'", "0.1", "5"),
              List.of("0", "1e300")),
          new Sample(
              "s",
              "string(4)",
              "varchar",
              List.of("''", "'a'", "'ab'", "'a''b'", "'é'", "'a🚲b'", "'Z'", "'abab'"),
              List.of("'longer'")),
          new Sample(
              "t",
              "timestamp(0)",
              "timestamp",
              List.of("'1969-12-31 23:59:59'", "'2024-02-29 00:00:00'"),
              List.of("'2024-02-29'", "'1969-12-31 23:59:59.5'")),
          new Sample("b", "boolean", "boolean", List.of("true", "false"), List.of()));

  private final Random random = new Random(11);

  private static String filter(String condition) {
    return "{`type`: `filter`, `where`: `"
        + condition.replace("\\", "\\\\").replace("\"", "\\\"")
        + "`}";
  }

  @Test
  void randomConditionsKeepTheRowsThatDuckDbKeeps() throws SQLException {
    Bench table =
        new Bench(
            Stream.concat(
                    Stream.of("id int32"), SAMPLES.stream().map(s -> s.name() + " " + s.type()))
                .toArray(String[]::new));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute(
          SAMPLES.stream()
              .map(s -> s.name() + " " + s.sqlType())
              .collect(Collectors.joining(", ", "create table t(id int, ", ")")));
      for (int id = 0; id < 80; id++) {
        List<String> row = new ArrayList<>(List.of("" + id));
        SAMPLES.forEach(sample -> row.add(random.nextInt(6) == 0 ? "null" : pick(sample.values())));
        sql.execute("insert into t values (" + String.join(", ", row) + ")");
        table.row(
            row.stream()
                .map(v -> v.equals("null") ? null : v.replaceAll("^'|'$", "").replace("''", "'"))
                .toArray(String[]::new));
      }
      for (int i = 0; i < 200; i++) {
        String condition = condition(i % 3);
        List<String> expected = new ArrayList<>();
        try (ResultSet ids =
            sql.executeQuery("select id from t where " + condition + " order by id")) {
          while (ids.next()) {
            expected.add(ids.getString(1));
          }
        }
        assertThat(table.shown(filter(condition) + ", {`type`: `select`, `columns`: `id`}"))
            .as(condition)
            .isEqualTo(expected);
      }
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String condition(int depth) {
    if (depth > 0) {
      return pick(List.of("%s and %s", "%s OR %s", "not (%s or %s)", "(%s) and not %s"))
          .formatted(condition(depth - 1), condition(depth - 1));
    }
    Sample column = pick(SAMPLES);
    List<String> values =
        Stream.concat(column.values().stream(), column.others().stream()).toList();
    String sign = pick(List.of("=", "<>", "!=", "<", "<=", ">", ">="));
    String not = pick(List.of(" ", " not "));
    List<String> numbers = List.of("i", "d", "w", "n");
    return pick(
        List.of(
            column.name() + sign + " " + pick(values),
            pick(values) + " " + sign + " \"" + column.name() + "\"",
            pick(numbers) + sign + pick(numbers),
            column.name() + " is" + not + "null",
            column.name() + not + "in (" + pick(values) + ", " + pick(values) + ")",
            column.name() + not + "between " + pick(values) + " and " + pick(values),
            "s"
                + not
                + "like "
                + pick(List.of("'a%'", "'%b'", "'_'", "'a_b'", "'%ab'", "'%_%b%'", "''", "'%'")),
            not + "b"));
  }

  @Test
  void numbersBeyondDigitsSortAsInPostgreSql() {
    Bench numbers = new Bench("n numeric").row("NaN").row("Infinity").row("-Infinity").row("1e40");

    assertThat(numbers.shown(filter("n > 1e50"))).containsExactly("NaN", "Infinity");
    assertThat(numbers.shown(filter("n = 'NaN' or n < -1"))).containsExactly("NaN", "-Infinity");
  }

  @Test
  void aFloatEqualsTheDigitsThatItIsPrintedWith() {
    assertThat(new Bench("f float32").row("0.1").row("0.2").shown(filter("f = 0.1")))
        .containsExactly("0.1");
  }

  @Test
  void aBackslashEscapesAWildcardAndAnyNameCanBeQuoted() {
    Bench odd = new Bench("a \"b\" string").row("5%").row("50");

    assertThat(odd.shown(filter("\"a \"\"b\"\"\" like '5\\%'"))).containsExactly("5%");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "stauts = 'a' | at character 1: there is no column \"stauts\"; did you mean \"status\"?",
        "status = paid | at character 10: there is no column \"paid\"",
        "status = 'paid | at character 10: this quote is not closed",
        "status = ‘paid’ | at character 10: this is a curly quote",
        "status > 5 | at character 10: \"status\" is string; cast it first",
        "id = null | at character 6: nothing is equal to NULL",
        "id = 'x' | at character 6: \"id\" is int32, and \"x\"",
        "id = status | at character 6: \"id\" is int32 and \"status\" is string",
        "id like '1%' | at character 1: \"id\" is int32, and LIKE takes a string",
        "'id' = 1 | at character 8: expected a column",
        "lower(status) = 'a' | at character 1: a filter has no functions",
        "(id = 1 | at the end: expected \")\"",
        "id = 1 && id = 2 | at character 8: expected AND, OR or the end, but found &",
        "~~ | at the end: expected a column or a value"
      })
  void aWrongConditionIsRefusedAtItsPlace(String condition, String problem) {
    assertThat(new Bench("id int32", "status string").problems(filter(condition)))
        .singleElement()
        .asString()
        .startsWith("$.transforms[0].where: " + problem);
  }

  @Test
  void aConditionMayBeLongButNotDeep() {
    Bench ids = new Bench("id int32").row("1");

    assertThat(ids.shown(filter("id = 0 or ".repeat(5000) + "id = 1"))).containsExactly("1");
    assertThat(ids.problems(filter("(".repeat(5000))))
        .singleElement()
        .asString()
        .contains("nests at most 100 deep");
  }
}
