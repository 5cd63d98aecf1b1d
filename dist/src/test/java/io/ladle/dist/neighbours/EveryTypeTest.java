package io.ladle.dist.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Spark;
import io.ladle.dist.neighbours.ValueKind.Engine;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A table of every type goes to files with default settings, and other programs read what the
 * database has. Each line of {@code types/SERVER.txt} is a column: its kind, type and values.
 */
@Tag("heavy")
@ParameterizedClass
@ValueSource(strings = {"postgres", "mysql"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryTypeTest {
  private static final int ROWS = 7;

  private record Typed(String name, ValueKind kind, String type, List<String> values) {}

  private record Question(String label, ValueKind kind, Function<Engine, String> expression) {}

  @FunctionalInterface
  private interface Asker {
    List<List<String>> rows(String query) throws SQLException;
  }

  private final InProcess ladle = new InProcess();
  private final List<Typed> columns = new ArrayList<>();

  @Parameter String server;

  private Engine engine;
  private TestDatabase database;
  private Path folder;

  @BeforeParameterizedClassInvocation(injectArguments = false)
  void importTheTable(@TempDir Path temporary) throws IOException {
    folder = temporary;
    engine = Engine.valueOf(server.toUpperCase(Locale.ROOT));
    database = InProcess.database(server);
    columns.clear();
    for (String line : Files.readAllLines(Path.of("src/test/resources/types", server + ".txt"))) {
      List<String> parts = List.of(line.split(" ¦ "));
      ValueKind kind = ValueKind.valueOf(parts.get(0));
      columns.add(
          new Typed("c" + columns.size(), kind, parts.get(1), parts.subList(2, parts.size())));
    }
    if (engine == Engine.POSTGRES) {
      database.execute(
          "CREATE TYPE mood AS ENUM ('sad', 'it''s ok')",
          "CREATE TYPE pair AS (n int, s text)",
          "CREATE DOMAIN price AS numeric");
    }
    database.execute(inUtc(), create("everything"), insert());
    // In another order of rows, Spark's sum of the extreme integers would overflow.
    database.execute(
        create("for_orc"),
        "INSERT INTO for_orc SELECT id, %s FROM everything ORDER BY id"
            .formatted(each(column -> column.kind().isOld() ? "NULL" : column.name())));
    for (String format : List.of("parquet", "orc", "avro")) {
      ladle.run(Jobs.job(table(tableFor(format)), files(format)));
    }
    String forSpark =
        Jobs.file(folder + "/orc-spark", "orc").replace("}", ", \"timestamps\": \"spark\"}");
    ladle.run(Jobs.job(table("for_orc"), forSpark));
  }

  private static String tableFor(String format) {
    return format.equals("orc") ? "for_orc" : "everything";
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  void dropTheDatabase() {
    database.close();
  }

  @ParameterizedTest
  @CsvSource({"parquet,3", "parquet,4", "avro,3", "avro,4", "orc-spark,3", "orc-spark,4"})
  void sparkReadsTheDatabasesValuesInAnyZone(String files, int version) throws SQLException {
    Spark spark = spark(version, files).run("SET TIME ZONE 'Asia/Kathmandu'");
    boolean orc = files.startsWith("orc");

    assertAgrees(Engine.SPARK, spark::rows, column -> !(orc && column.kind().isOld()));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void sparkReadsTheDatabasesValuesFromOrcWithInstantsOnTheClockOfUtc(int version)
      throws SQLException {
    Spark spark = spark(version, "orc").run("SET TIME ZONE LOCAL");

    assertAgrees(Engine.SPARK_BY_CLOCK, spark::rows, column -> !column.kind().isOld());
  }

  private Spark spark(int version, String files) {
    return (version == 3 ? Spark.v3() : Spark.v4())
        .run(
            "CREATE TEMPORARY VIEW everything USING %s OPTIONS (path '%s')"
                .formatted(files.split("-")[0], folder.resolve(files)));
  }

  @Test
  void duckDbReadsTheDatabasesValues() throws SQLException {
    String view = "CREATE VIEW everything AS FROM '" + folder + "/parquet/*.parquet'";

    assertAgrees(
        Engine.DUCKDB,
        query -> rows(DriverManager.getConnection("jdbc:duckdb:"), view, query),
        column -> true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void theWayBackChangesNoValue(String format) throws SQLException {
    String twin = "twin_" + format;
    database.execute(create(twin));

    ladle.run(Jobs.job(files(format), table(twin)));

    List<Question> questions = columns.stream().map(this::whole).toList();
    assertSame(
        answers(engine, this::inDatabase, questions, twin + " ORDER BY id"),
        answers(engine, this::inDatabase, questions, tableFor(format) + " ORDER BY id"));
  }

  private void assertAgrees(Engine reader, Asker asker, Predicate<Typed> readable)
      throws SQLException {
    List<Question> values = new ArrayList<>();
    List<Question> totals = new ArrayList<>();
    for (Typed column : columns.stream().filter(readable).toList()) {
      values.add(question(column, ""));
      if (column.kind().hasMax()) {
        totals.add(question(column, "max"));
      }
      if (column.kind() == ValueKind.NUMBER) {
        totals.add(question(column, "sum"));
      }
    }
    Map<String, List<String>> found = answers(reader, asker, values, "everything ORDER BY id");
    found.putAll(answers(reader, asker, totals, "everything"));
    var wanted = answers(engine, this::inDatabase, values, "everything ORDER BY id");
    assertThat(wanted.values()).allMatch(cells -> cells.size() == ROWS && cells.get(0) != null);
    wanted.putAll(answers(engine, this::inDatabase, totals, "everything"));
    assertSame(found, wanted);
  }

  private static void assertSame(
      Map<String, List<String>> found, Map<String, List<String>> wanted) {
    SoftAssertions.assertSoftly(
        softly ->
            wanted.forEach(
                (label, cells) -> softly.assertThat(found.get(label)).as(label).isEqualTo(cells)));
  }

  private static Question question(Typed column, String aggregate) {
    ValueKind kind = column.kind();
    return new Question(
        aggregate + " " + column.name() + " " + column.type(),
        kind,
        asked -> kind.of(asked, aggregate + "(" + kind.operand(asked, column.name()) + ")"));
  }

  /** All that the database can tell of a value, but for the zeros that end a bare number. */
  private Question whole(Typed column) {
    boolean number = column.kind() == ValueKind.NUMBER || column.type().equals("numeric[]");
    return engine == Engine.MYSQL || number
        ? question(column, "")
        : question(new Typed(column.name(), ValueKind.TEXT, column.type(), List.of()), "");
  }

  private static Map<String, List<String>> answers(
      Engine asked, Asker asker, List<Question> questions, String from) throws SQLException {
    List<String> expressions = questions.stream().map(it -> it.expression().apply(asked)).toList();
    List<List<String>> rows =
        asker.rows("SELECT " + String.join(", ", expressions) + " FROM " + from);
    Map<String, List<String>> answers = new LinkedHashMap<>();
    for (Question question : questions) {
      int at = answers.size();
      answers.put(
          question.label(), rows.stream().map(row -> question.kind().normal(row.get(at))).toList());
    }
    return answers;
  }

  private List<List<String>> inDatabase(String query) throws SQLException {
    return rows(database.connect(), inUtc(), query);
  }

  private static List<List<String>> rows(Connection connection, String first, String query)
      throws SQLException {
    try (connection;
        Statement statement = connection.createStatement()) {
      statement.execute(first);
      ResultSet row = statement.executeQuery(query);
      List<List<String>> rows = new ArrayList<>();
      while (row.next()) {
        List<String> cells = new ArrayList<>();
        while (cells.size() < row.getMetaData().getColumnCount()) {
          cells.add(row.getString(cells.size() + 1));
        }
        rows.add(cells);
      }
      return rows;
    }
  }

  private String inUtc() {
    return engine == Engine.POSTGRES
        ? "SET TIME ZONE 'UTC'; SET lc_monetary = 'C'"
        : "SET time_zone = '+00:00'";
  }

  private String create(String table) {
    return "CREATE TABLE %s (id int PRIMARY KEY, %s)"
        .formatted(table, each(column -> column.name() + " " + column.type()));
  }

  private String insert() {
    return IntStream.range(0, ROWS)
        .mapToObj(
            id -> id + ", " + each(it -> id < it.values().size() ? it.values().get(id) : "NULL"))
        .collect(Collectors.joining("), (", "INSERT INTO everything VALUES (", ")"));
  }

  private String each(Function<Typed, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }

  private String table(String name) {
    return Jobs.jdbc(database, "\"table\": \"" + name + "\"");
  }

  private String files(String format) {
    return Jobs.file(folder.resolve(format).toString(), format);
  }
}
