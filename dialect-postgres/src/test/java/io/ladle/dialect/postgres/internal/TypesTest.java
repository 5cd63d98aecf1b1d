package io.ladle.dialect.postgres.internal;

import static io.ladle.dialect.postgres.internal.Jobs.file;
import static io.ladle.dialect.postgres.internal.Jobs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.job.JobReport;
import io.ladle.api.option.Options;
import io.ladle.internal.engine.Engine;
import io.ladle.testkit.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values stay exact in a JVM, and a database, whose defaults would all change them. */
class TypesTest {
  private static final TimeZone ZONE = TimeZone.getDefault();
  private static final Locale LOCALE = Locale.getDefault();
  private static final Jobs JOBS = new Jobs(TestDatabase.postgres());

  @BeforeAll
  static void createTables() {
    TypeTable.create(JOBS, TypeTable.ALL);
    for (String setting :
        List.of(
            "TimeZone = 'Europe/Berlin'",
            "DateStyle = 'German'",
            "IntervalStyle = sql_standard",
            "extra_float_digits = -5",
            "bytea_output = escape",
            "array_nulls = off",
            "xmloption = document",
            "quote_all_identifiers = on",
            "standard_conforming_strings = off")) {
      JOBS.execute("ALTER DATABASE " + JOBS.database().name() + " SET " + setting);
    }
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
  }

  @AfterAll
  static void restore() {
    TimeZone.setDefault(ZONE);
    Locale.setDefault(LOCALE);
    JOBS.close();
  }

  @ParameterizedTest(name = "bulk: {0}")
  @ValueSource(booleans = {true, false})
  void everyTypeReachesParquetWithItsLogicalTypeAndItsValues(boolean bulk, @TempDir Path dir)
      throws SQLException {
    Path out = dir.resolve("out");
    Map<String, Object> source =
        JOBS.table("everything", "bulk", bulk, "retype", Map.of("list", "string"));
    Engine engine = Jobs.engine();
    Schema schema =
        engine.plan(engine.parse(Jobs.json(source, file(out, "parquet")))).sourceSchema();
    JobReport report = run(source, file(out, "parquet"), "tasks", 1);

    assertThat(report.source().facts())
        .containsEntry("transfer", bulk ? "binary COPY" : "streaming JDBC");
    try (Connection duck = Jobs.duck();
        Connection server = JOBS.connect()) {
      Sql.execute(duck, "CREATE TABLE t AS FROM " + Jobs.parquet(out));
      List<String> stored =
          Sql.texts(
              duck,
              "SELECT concat_ws(' ', type, logical_type) FROM parquet_schema('"
                  + out
                  + "/part-*') WHERE type IS NOT NULL");
      for (int i = 0; i < TypeTable.ALL.size(); i++) {
        TypeTable.Case type = TypeTable.ALL.get(i);
        assertThat(schema.column(i + 1).type()).as(type.sql()).hasToString(type.ladle());
        assertThat(stored.get(i + 1)).as(type.sql()).startsWith(type.parquet());
        assertThat(asDuckSees(type, duck, server))
            .as(type.sql())
            .hasSize(TypeTable.ROWS)
            .isEqualTo(Sql.texts(server, "SELECT " + type.name() + " FROM everything ORDER BY id"));
      }
    }
  }

  /** DuckDB's text of each value, parsed and printed again by the server if the two may differ. */
  private static List<String> asDuckSees(TypeTable.Case type, Connection duck, Connection server)
      throws SQLException {
    String text = type.sql().equals("bytea") ? "'\\x' || hex(%s)" : "%s::VARCHAR";
    List<String> seen =
        Sql.texts(duck, "SELECT " + text.formatted(type.name()) + " FROM t ORDER BY id");
    if (type.ladle().matches("(string|numeric|bits|json).*")) {
      return seen;
    }
    String literals =
        seen.stream()
            .map(it -> it == null ? "NULL" : "'" + it + "'")
            .collect(Collectors.joining(","));
    return Sql.texts(
        server,
        "SELECT %s::%s FROM unnest(ARRAY[%s]) v"
            .formatted(TypeTable.input(type, "v"), type.sql(), literals));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "avro", "jsonl", "sequencefile"})
  void everyTypeComesBackFromAFileIntoATableLikeItsOwn(String format, @TempDir Path dir)
      throws SQLException {
    Path out = dir.resolve("out");
    String copy = "from_" + format;
    run(JOBS.table("everything"), file(out, format));
    run(file(out, format), JOBS.table(copy, "create", true));

    assertThat(JOBS.columns(copy)).isEqualTo(JOBS.columns("everything"));
    assertThat(JOBS.differences("everything", copy)).isEmpty();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({"true, binary COPY, ", "true, text COPY, ', ''{1}''::int[] AS a'", "false, INSERT, "})
  void everyWayOfWritingStoresTheSameValues(boolean bulk, String transfer, @Nullable String more)
      throws SQLException {
    String columns =
        TypeTable.TYPED.stream()
            .filter(type -> more == null || !type.sql().equals("money"))
            .map(TypeTable.Case::name)
            .collect(Collectors.joining(", "));
    String query = "SELECT " + columns + Objects.requireNonNullElse(more, "") + " FROM typed";
    String copy = "by_" + transfer.replace(' ', '_');
    JOBS.execute("CREATE TABLE " + copy + " AS " + query + " LIMIT 0");

    JobReport report = run(JOBS.query(query, "bulk", !bulk), JOBS.table(copy, "bulk", bulk));

    assertThat(report.sink().facts().get("transfer")).containsIgnoringCase(transfer);
    assertThat(JOBS.differences("(" + query + ")", copy)).isEmpty();
  }

  @Test
  void theTableOfTypesHasEveryBuiltInOneThatTakesValues() throws SQLException {
    assertThat(
            JOBS.texts(
                """
        SELECT typname FROM pg_type
        WHERE typnamespace = 'pg_catalog'::regnamespace AND typtype IN ('b', 'r', 'm')
          AND typname !~ '^_' AND typcategory <> 'Z' AND typname <> 'gtsvector'
          AND oid NOT IN (SELECT atttypid FROM pg_attribute WHERE attrelid = 'everything'::regclass)"""))
        .isEmpty();
  }

  @ParameterizedTest(name = "bulk: {0}")
  @ValueSource(booleans = {true, false})
  void everyTypeOfAServerBefore14IsReadAndLoaded(boolean bulk) throws SQLException {
    try (Jobs old = new Jobs(TestDatabase.oldPostgres())) {
      TypeTable.create(old, TypeTable.BEFORE_14);
      for (String table : List.of("everything", "typed")) {
        run(old.table(table, "bulk", bulk), old.table(table + "2", "create", true, "bulk", bulk));

        assertThat(old.columns(table + "2")).isEqualTo(old.columns(table));
        assertThat(old.differences(table, table + "2")).isEmpty();
      }
    }
  }

  @Test
  void aDomainIsReadAsTheTypeBeneathIt() throws SQLException {
    JOBS.execute(
        "CREATE DOMAIN price AS numeric(7,2) CHECK (VALUE > 0)",
        "CREATE DOMAIN low_price AS price",
        "CREATE DOMAIN feeling AS mood",
        "CREATE TABLE domains (p low_price, f feeling, a price[])",
        "INSERT INTO domains VALUES (1.5, 'sad', '{2.25}'), (3, 'it''s ok', NULL), (NULL, NULL, '{}')",
        "CREATE TABLE domains_again (LIKE domains)");
    Map<String, Object> source = JOBS.table("domains", "split", Map.of("by", "f"));

    run(source, JOBS.table("domains_made", "create", true), "tasks", 2);
    run(source, JOBS.table("domains_again"));

    assertThat(JOBS.columns("domains_made"))
        .containsExactly("p numeric(7,2)", "f mood", "a price[]");
    assertThat(JOBS.differences("domains", "domains_made")).isEmpty();
    assertThat(JOBS.differences("domains", "domains_again")).isEmpty();
  }

  @ParameterizedTest(name = "read in bulk: {0}")
  @ValueSource(booleans = {true, false})
  void seededNumericsOfEveryShapeCrossBetweenBinaryAndText(boolean bulk) throws SQLException {
    Random random = new Random(7);
    List<String> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int precision : new int[] {1, 4, 5, 17, 18, 19, 37, 38, 39}) {
      for (int scale = 0;
          scale <= precision;
          scale += scale < 5 ? 1 : Math.max(1, precision - scale)) {
        columns.add("n" + columns.size() + " numeric(" + precision + "," + scale + ")");
        values.add(numbers(random, precision, scale));
      }
    }
    for (int scale : new int[] {0, 1, 2, 3, 4, 45}) {
      columns.add("n" + columns.size() + " numeric");
      values.add(numbers(random, 50, scale));
    }
    String table = "numbers_" + bulk;
    JOBS.execute(
        "CREATE TABLE " + table + " (" + String.join(", ", columns) + ")",
        "INSERT INTO " + table + " SELECT " + String.join(", ", values));

    run(
        JOBS.table(table, "bulk", bulk),
        JOBS.table(table + "_copy", "create", true, "bulk", !bulk));

    assertThat(JOBS.differences(table, table + "_copy")).isEmpty();
  }

  /** Numbers of every length, many of them with zeros at the end. */
  private static String numbers(Random random, int precision, int scale) {
    List<String> numbers = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(precision));
      BigInteger step = BigInteger.TEN.pow(random.nextBoolean() ? 0 : random.nextInt(precision));
      BigInteger digits = new BigInteger(200, random).mod(limit).divide(step).multiply(step);
      numbers.add(new BigDecimal(i % 2 == 0 ? digits : digits.negate(), scale).toPlainString());
    }
    return "unnest('{" + String.join(",", numbers) + "}'::numeric[])";
  }

  @ParameterizedTest(name = "bulk: {0}")
  @ValueSource(booleans = {true, false})
  void theLongestAndTheInfiniteNumericsAndOddScalesSurvive(boolean bulk) throws SQLException {
    String query =
        "SELECT v::numeric, 12300::numeric(3,-2) AS a, 0.00123::numeric(3,5) AS b"
            + " FROM unnest(ARRAY['Infinity', '-Infinity', repeat('9', 131072) || '.' || repeat('1', 16383)]) v";
    String numbers = "SELECT v FROM (" + query + ") q";

    run(JOBS.query(query, "bulk", bulk), JOBS.table("odd_" + bulk, "create", true));
    run(JOBS.query(numbers, "bulk", bulk), JOBS.table("long_" + bulk, "create", true));

    assertThat(JOBS.differences("(" + query + ")", "odd_" + bulk)).isEmpty();
    assertThat(JOBS.differences("(" + numbers + ")", "long_" + bulk)).isEmpty();
  }

  @ParameterizedTest(name = "{0}, bulk: {2}")
  @CsvSource({
    "NaN, 'numeric(5,2)', true",
    "NaN, 'numeric(5,2)', false",
    "294276-12-31, timestamp, true",
    "294276-12-31, timestamp, false"
  })
  void aValueBeyondTheClosestTypeIsRefusedByNameAndTravelsAsText(
      String value, String type, boolean bulk, @TempDir Path dir) throws SQLException {
    JOBS.execute(
        "DROP TABLE IF EXISTS beyond, beyond_copy",
        "CREATE TABLE beyond AS SELECT '" + value + "'::" + type + " AS rare",
        "CREATE TABLE beyond_copy (LIKE beyond)");

    assertThatThrownBy(
            () -> run(JOBS.table("beyond", "bulk", bulk), file(dir.resolve("out"), "parquet")))
        .hasMessageContainingAll("\"rare\"", "\"string\"", "\"types\"");
    run(
        JOBS.table("beyond", "bulk", bulk, "types", Map.of("rare", "string")),
        JOBS.table("beyond_copy"));

    assertThat(JOBS.differences("beyond", "beyond_copy")).isEmpty();
  }

  @Test
  void everyTypeCanBeTheSplitColumn() throws SQLException {
    PostgresDialect dialect = new PostgresDialect();
    try (Connection connection = JOBS.connect()) {
      for (SqlColumn column : dialect.catalog().describe(connection, "everything")) {
        Ordering order =
            Objects.requireNonNull(
                dialect.types().map(column, Options.of(Map.of())).orElseThrow().ordering());
        String name = dialect.syntax().quote(column.name());
        String key = order.key().apply(name);
        List<String> cuts =
            Sql.rows(
                connection,
                "SELECT %s AS cut FROM everything WHERE %s IS NOT NULL ORDER BY %2$s, %s"
                    .formatted(order.select().apply(name), key, order.bytewise().apply(name)),
                row -> Objects.requireNonNull(order.literal().read(row, 1)));
        assertThat(cuts).as(name).isNotEmpty();
        for (int i = 0; i < cuts.size(); i++) {
          String counts =
              "SELECT count(*) FILTER (WHERE %1$s < %2$s) <= %3$s AND count(*) FILTER (WHERE %1$s <= %2$s) > %3$s FROM everything";
          assertThat(Sql.texts(connection, counts.formatted(key, cuts.get(i), i)))
              .as("%s at %s", name, cuts.get(i))
              .containsExactly("t");
        }
      }
    }
  }
}
