package io.ladle.dialect.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.ReadingContract;
import io.ladle.testkit.SourceRun;
import io.ladle.testkit.Trait;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract suite, and what else reading must do on both servers. */
abstract class FamilyReading extends ReadingContract {
  private static final String THOUSAND =
      "(WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < 999) SELECT n FROM r)";

  @Override
  protected Dialect dialect() {
    return new MySqlDialect();
  }

  @Override
  protected Set<Trait> traits() {
    return Set.of(Trait.BULK_READER, Trait.QUOTES_IN_NAMES);
  }

  @Override
  protected String sqlType(String standard) {
    return standard.startsWith("VARCHAR")
        ? standard + " COLLATE utf8mb4_general_ci"
        : standard.replace("TIMESTAMP", "DATETIME").replace("UUID", "CHAR(36)");
  }

  @Override
  protected Optional<String> analyze(String table) {
    return Optional.of("ANALYZE TABLE " + table);
  }

  private List<String> read(Map<String, ?> keys, int tasks) throws IOException {
    try (SourceRun run = plan(keys, tasks)) {
      return run.rows().stream().map(Object::toString).toList();
    }
  }

  private String urlWith(String parameters) {
    return login().url() + (login().url().contains("?") ? "&" : "?") + parameters;
  }

  @Test
  void aQueryKeepsSmallIntegersBitsAndFloats() throws Exception {
    execute(
        "CREATE TABLE flags (s TINYINT(1), b BIT(10), f FLOAT)",
        "INSERT INTO flags VALUES (-7, 37, 1.2345678), (4, NULL, NULL)");
    String union = "SELECT s, b, f FROM flags UNION SELECT s, b, f FROM flags";
    assertThat(read(Map.of("query", union), 1))
        .containsExactlyInAnyOrder("[-7, 0000100101, 1.2345678]", "[4, null, null]");
    assertThat(read(Map.of("query", "SELECT SUM(s), AVG(s), NULL AS n, 1 / 3 FROM flags"), 1))
        .containsExactly("[-3, -1.5000, null, 0.3333]");
  }

  @Test
  void aQueryKeepsItsOwnOrder() throws Exception {
    execute("CREATE TABLE ranks (n INT PRIMARY KEY)", "INSERT INTO ranks VALUES (1), (2), (3)");
    for (String query :
        List.of(
            "SELECT n FROM ranks WHERE n > 1 ORDER BY n DESC -- last",
            "SELECT n FROM ranks WHERE ')' <> '' ORDER BY n DESC LIMIT 2 # order by n",
            "WITH r AS (SELECT n FROM ranks WHERE n > 1) SELECT n FROM r ORDER BY n DESC",
            "SELECT 2 AS n UNION ALL SELECT 3 ORDER BY n DESC")) {
      assertThat(read(Map.of("query", query), 2)).as(query).containsExactly("[3]", "[2]");
    }
  }

  @Test
  void aTinyintIsABooleanOnlyOnRequestAndOnlyIfItIsOne() throws Exception {
    execute("CREATE TABLE switches (s BOOLEAN)", "INSERT INTO switches VALUES (0), (1), (4)");
    Map<String, String> types = Map.of("s", "boolean");
    assertThat(read(Map.of("table", "switches", "where", "s < 2", "types", types), 1))
        .containsExactlyInAnyOrder("[false]", "[true]");
    assertThatThrownBy(() -> read(Map.of("table", "switches", "types", types), 1))
        .hasMessageContainingAll("\"s\"", "4");
  }

  @Test
  void anEnumsErrorValueIsEmptyAndNotNull() throws Exception {
    execute(
        "CREATE TABLE states (e ENUM('on', 'off'))",
        "INSERT IGNORE INTO states VALUES ('zzz'), (NULL), ('on')");
    assertThat(read(Map.of("table", "states", "split", Map.of("by", "e")), 3))
        .containsExactly("[null]", "[]", "[on]");
  }

  @Test
  void aDateInNoCalendarStopsTheJobOrTravelsAsText() throws Exception {
    List<String> dates = List.of("0000-00-00", "0000-06-09", "2019-02-30", "2019-03-00");
    execute("CREATE TABLE zeros (id INT, d DATE NOT NULL, n DATE, t DATETIME, s TIMESTAMP NULL)");
    for (String date : dates) {
      execute(
          "INSERT INTO zeros VALUES (%s, '%2$s', '%2$s', '%2$s', '0000-00-00')"
              .formatted(dates.indexOf(date), date));
    }
    for (boolean bulk : List.of(true, false)) {
      for (String column : List.of("d", "n", "t", "s")) {
        for (int id = 0; id < dates.size(); id++) {
          Map<String, ?> keys =
              Map.of("table", "zeros", "columns", column, "where", "id = " + id, "bulk", bulk);
          assertThatThrownBy(() -> read(keys, 1))
              .isInstanceOf(LadleException.class)
              .hasMessageContainingAll(
                  "\"" + column + "\"",
                  column.equals("s") ? dates.get(0) : dates.get(id),
                  "\"types\"");
        }
      }
    }
    Map<String, ?> asText =
        Map.of(
            "table",
            "zeros",
            "columns",
            "d",
            "types",
            Map.of("d", "string"),
            "split",
            Map.of("by", "d"));
    assertThat(read(asText, 4)).isEqualTo(dates.stream().map(date -> "[" + date + "]").toList());
  }

  /** In a WHERE, the server takes a zero date of a NOT NULL column for NULL. */
  @Test
  void zeroDatesFallInOneSplit() throws Exception {
    execute(
        "CREATE TABLE undated (id INT, d DATE NOT NULL)",
        "INSERT INTO undated VALUES (1, 0), (2, 0), (3, 0), (4, 0), (5, '2020-01-01'), (6, '2020-01-02')");
    Map<String, ?> keys =
        Map.of(
            "query",
            "SELECT * FROM undated",
            "columns",
            "id",
            "split",
            Map.of("by", List.of("d", "id")));
    assertThat(read(keys, 3)).containsExactlyInAnyOrder("[1]", "[2]", "[3]", "[4]", "[5]", "[6]");
  }

  @Test
  void everyDayOfSeveralCenturiesKeepsItsDate() throws Exception {
    String query =
        "SELECT DATE '1890-01-01' + INTERVAL a.n * 1000 + b.n DAY AS d FROM %1$s a, %1$s b WHERE a.n < 80"
            .formatted(THOUSAND);
    LocalDate first = LocalDate.of(1890, 1, 1);
    assertThat(read(Map.of("query", query, "orderBy", "d"), 1))
        .isEqualTo(
            IntStream.range(0, 80_000).mapToObj(n -> "[" + first.plusDays(n) + "]").toList());
  }

  @Test
  void textsThatDifferOnlyFarFromTheirStartArriveOnce() throws Exception {
    execute(
        "CREATE TABLE essays (v VARCHAR(760), t LONGTEXT)",
        "INSERT INTO essays SELECT CONCAT(REPEAT('é', 750), n * 37 % 100),"
            + " CONCAT(REPEAT('x', 70000), n * 37 % 100) FROM "
            + THOUSAND
            + " r WHERE n < 20");
    for (String column : List.of("v", "t")) {
      for (Map<String, String> split :
          List.of(Map.of("by", column), Map.of("strategy", "paging"))) {
        assertThat(read(Map.of("table", "essays", "columns", column, "split", split), 7))
            .hasSize(20)
            .doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void noSettingOfTheSessionOrTheDriverChangesAValue() throws Exception {
    execute(
        "CREATE TABLE settled (k CHAR(5) PRIMARY KEY, s TINYINT(1), y YEAR, at TIMESTAMP NULL)",
        "INSERT INTO settled VALUES ('城', 4, 0, FROM_UNIXTIME(86400)), (X'615C', 1, 1901, NULL)");
    String url =
        urlWith(
            "tinyInt1isBit=true&yearIsDateType=true&useServerPrepStmts=true&useCursorFetch=true"
                + "&characterEncoding=ISO-8859-1&connectionTimeZone=Asia/Tokyo&maxRows=1"
                + "&sessionVariables=time_zone='-07:00',sql_select_limit=1,"
                + "sql_mode='ANSI,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES'");
    for (boolean bulk : List.of(true, false)) {
      // The filter still reads as the user's own mode says.
      Map<String, ?> keys =
          Map.of("url", url, "table", "settled", "where", "\"k\" || 'x' <> '\\'", "bulk", bulk);
      assertThat(read(keys, 2))
          .containsExactly("[a\\, 1, 1901, null]", "[城, 4, 0, 1970-01-02 00:00:00+00:00]");
    }
  }

  @Test
  void invisibleColumnsArrive() throws Exception {
    execute(
        "CREATE TABLE veiled (id INT AUTO_INCREMENT INVISIBLE PRIMARY KEY, v INT, note TEXT INVISIBLE)",
        "INSERT INTO veiled (v, note) VALUES (5, 'a'), (6, 'b')");
    assertThat(read(Map.of("table", "veiled"), 2)).containsExactly("[1, 5, a]", "[2, 6, b]");
  }

  @Test
  void aKeyNamesTheTrueEncodingOfStoredText() throws Exception {
    execute(
        "CREATE TABLE mislabelled (id INT PRIMARY KEY, a VARCHAR(9), b LONGTEXT) CHARSET latin1",
        "INSERT INTO mislabelled VALUES (1, X'C3A9E282ACC281', X'E9'), (2, NULL, '')");
    for (boolean bulk : List.of(true, false)) {
      Map<String, ?> keys =
          Map.of(
              "table",
              "mislabelled",
              "bulk",
              bulk,
              "encoding",
              "UTF-8",
              "encodings",
              Map.of("b", "windows-1252"));
      assertThat(read(keys, 2)).containsExactly("[1, é€\u0081, é]", "[2, null, ]");
    }
    assertThatThrownBy(() -> read(Map.of("table", "mislabelled", "encoding", "UTF-8"), 1))
        .hasMessageContainingAll("column \"b\"", "not UTF-8", "encodings");
  }

  @Test
  @Tag("slow")
  void aLargeTableWithSkewedKeysIsCutEvenlyFromEstimates() throws Exception {
    execute(
        "CREATE TABLE skewed (id BIGINT PRIMARY KEY, pad VARCHAR(400))",
        "INSERT INTO skewed SELECT IF(n < 152000, n, (n - 151900) * 2000), REPEAT('x', 400) FROM"
            + " (SELECT a.n * 1000 + b.n AS n FROM %1$s a, %1$s b WHERE a.n < 160) r ORDER BY n"
                .formatted(THOUSAND),
        "ANALYZE TABLE skewed");
    try (SourceRun run = plan(Map.of("table", "skewed", "columns", "id"), 4)) {
      assertThat(run.explanation().facts().values()).anyMatch(fact -> fact.contains("estimates"));
      List<Long> sizes = new ArrayList<>();
      for (int split = 0; split < 4; split++) {
        sizes.add(count(run.open(split)));
      }
      assertThat(sizes.stream().mapToLong(size -> size).sum()).isEqualTo(160_000);
      assertThat(sizes).allMatch(size -> size <= 1.15 * 40_000);
    }
  }

  private static long count(BatchReader reader) throws IOException {
    long rows = 0;
    try (reader) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows += batch.size();
      }
    }
    return rows;
  }

  /** Rows of some bytes each, which the server makes as it sends them. */
  private Map<String, Object> endless(int rows, int bytes) throws SQLException {
    execute("CREATE TABLE IF NOT EXISTS thousand AS SELECT n FROM " + THOUSAND + " r");
    String query =
        "SELECT REPEAT('x', %s + a.n %% 2) AS v FROM thousand a, thousand b WHERE a.n < %s"
            .formatted(bytes, rows / 1000);
    // Without its optimising compiler, a test's JVM would spend most of its time decrypting.
    String plain = login().url().startsWith("jdbc:mysql:") ? "sslMode=DISABLED&" : "";
    return new HashMap<>(
        Map.of("query", query, "url", urlWith(plain + "allowPublicKeyRetrieval=true")));
  }

  @Test
  void aRowThatSpansSeveralPacketsArrivesWhole() throws Exception {
    String query = "SELECT REPEAT('a', 9000000) AS a, REPEAT('b', 9000000) AS b, 7 AS c";
    try (SourceRun run = plan(Map.of("query", query), 1)) {
      assertThat(
              run.rows()
                  .equals(List.of(List.of("a".repeat(9_000_000), "b".repeat(9_000_000), "7"))))
          .isTrue();
    }
  }

  @Test
  void aLargeObjectPastTheLimitIsRefusedAndOneAtItIsWhole() throws Exception {
    execute(
        "CREATE TABLE scans (id INT, page LONGBLOB, words LONGTEXT)",
        "INSERT INTO scans VALUES (1, 'abcd', 'éé'), (2, 'abcde', ''), (3, '', 'abcde')");
    assertThat(read(Map.of("table", "scans", "maxValueSize", 4, "where", "id = 1"), 1))
        .containsExactly("[1, \\x61626364, éé]");
    Map.of("page", "id = 2", "words", "id = 3")
        .forEach(
            (column, where) ->
                assertThatThrownBy(
                        () -> read(Map.of("table", "scans", "maxValueSize", 4, "where", where), 1))
                    .hasMessageContainingAll("\"" + column + "\"", "maxValueSize"));
  }

  @Test
  @Tag("slow")
  void aStalledReaderOutlastsTheServersTimeouts() throws Exception {
    Map<String, Object> keys = endless(50_000, 1000);
    keys.put("url", keys.get("url") + "&sessionVariables=net_write_timeout=1,wait_timeout=1");
    try (SourceRun run = plan(keys, 1);
        SourceRun other = plan(keys, 1);
        BatchReader idle = other.open(0);
        BatchReader stalled = run.open(0)) {
      int first = Objects.requireNonNull(stalled.next()).size();
      execute("DO SLEEP(2.5)");
      assertThat(first + count(stalled)).isEqualTo(50_000);
      assertThat(count(idle)).isEqualTo(50_000);
    }
  }

  @Test
  void aConnectionThatTheServerEndsMidwayFailsTheAttempt() throws Exception {
    for (boolean bulk : List.of(true, false)) {
      Map<String, Object> keys = endless(1_000_000, 1000);
      keys.put(
          "query", keys.get("query").toString().replace("SELECT", "SELECT CONNECTION_ID() AS id,"));
      keys.put("bulk", bulk);
      try (SourceRun run = plan(keys, 1);
          BatchReader reader = run.open(0)) {
        execute("KILL " + run.rows(Objects.requireNonNull(reader.next())).get(0).get(0));
        assertThatThrownBy(() -> count(reader))
            .isInstanceOf(IOException.class)
            .hasMessageNotContaining("STACKTRACE");
      }
    }
  }

  @Test
  void stoppingEndsAQueryThatIsSendingOrStillWorking() throws Exception {
    endless(1, 1);
    String billion = " FROM thousand a, thousand b, thousand c";
    try (SourceRun run = plan(Map.of("query", "SELECT a.n" + billion), 1);
        BatchReader reader = run.open(0)) {
      assertThat(reader.next()).isNotNull();
      run.stop();
    }
    awaitQueries(0);
    String sum = "SELECT SUM(a.n ^ b.n ^ c.n) AS total" + billion;
    try (SourceRun run = plan(Map.of("query", sum), 1);
        BatchReader reader = run.open(0)) {
      CompletableFuture<Void> reading =
          CompletableFuture.runAsync(
              () -> assertThatThrownBy(reader::next).isInstanceOf(InterruptedIOException.class));
      awaitQueries(1);
      run.stop();
      reading.get();
    }
    awaitQueries(0);
  }

  private void awaitQueries(int count) throws SQLException {
    String sql =
        "SELECT COUNT(*), SLEEP(0.01) FROM information_schema.processlist"
            + " WHERE db = DATABASE() AND info LIKE '%thousand c%' AND id <> CONNECTION_ID()";
    try (Connection connection = login().connect(dialect());
        Statement statement = connection.createStatement()) {
      for (int tries = 0; ; tries++) {
        try (ResultSet running = statement.executeQuery(sql)) {
          running.next();
          if (running.getInt(1) == count || tries == 3000) {
            assertThat(running.getInt(1)).isEqualTo(count);
            return;
          }
        }
      }
    }
  }

  @Test
  void planningDoesNotRunAQuery() throws Exception {
    execute("CREATE TABLE pair (n INT)", "INSERT INTO pair VALUES (1), (2)");
    String fails = "SELECT MAX((SELECT n FROM pair)) AS n FROM pair";
    try (SourceRun run = plan(Map.of("query", fails), 1)) {
      assertThatThrownBy(run::rows).hasMessageContaining("more than 1 row");
    }
  }

  @Test
  void aFaultInTheLoginComesWithAdvice() {
    assertThatThrownBy(() -> read(Map.of("table", "t", "password", "wrong"), 1))
        .hasMessageContainingAll("Access denied", "Check \"user\"");
    String elsewhere = login().url().replaceFirst("(//[^/]+/)", "$1no_");
    assertThatThrownBy(() -> read(Map.of("table", "t", "url", elsewhere), 1))
        .hasMessageContainingAll("Unknown database", "Check the database's name");
  }
}
