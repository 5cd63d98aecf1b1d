package io.ladle.dialect.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users put in their URLs changes no guarantee. */
@Tag("slow")
@ParameterizedClass
@ValueSource(booleans = {true, false})
final class UrlsTest {
  private final boolean mysql;
  private final Jobs jobs;

  UrlsTest(boolean mysql) {
    this.mysql = mysql;
    jobs = new Jobs(database());
  }

  private TestDatabase database() {
    return mysql ? TestDatabase.mysql() : TestDatabase.mariadb();
  }

  @AfterEach
  void dropDatabase() {
    jobs.close();
  }

  private String urlWith(String parameters) {
    String url = jobs.database().url();
    return url + (url.contains("?") ? "&" : "?") + parameters;
  }

  /** Connects by a URL that lists the one server twice. */
  private Connection connectToList(String mode) throws SQLException {
    TestDatabase database = jobs.database();
    String scheme = mode.equals("sequential:") && mysql ? "" : mode;
    String url = database.url().replaceFirst("//([^/]+)", scheme + "//$1,$1");
    return new Login(url, database.user(), database.password(), () -> {})
        .connect(new MySqlDialect());
  }

  private static long session(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT CONNECTION_ID()")) {
      row.next();
      return row.getLong(1);
    }
  }

  /** A load would take a new session for its old one, and a commit in doubt for a failed one. */
  @ParameterizedTest
  @ValueSource(strings = {"sequential:", "loadbalance:", "replication:"})
  void aLostSessionIsNotReplacedByOneOnAnotherHost(String mode) throws SQLException {
    try (Connection connection = connectToList(mode)) {
      jobs.execute("KILL CONNECTION " + session(connection));

      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> session(connection)).isInstanceOf(SQLException.class);
      }
    }
  }

  /** An incremental run must read its rows where it saw their highest value. */
  @Test
  void readingDoesNotMoveToAReplica() throws SQLException {
    try (Connection connection = connectToList("replication:")) {
      long first = session(connection);

      new MySqlConnector().prepareToRead(connection);

      assertThat(session(connection)).isEqualTo(first);
    }
  }

  @Test
  void threeByteUtf8InTheUrlStillCarriesEveryCharacter() throws SQLException {
    jobs.execute(
        "CREATE TABLE s (v VARCHAR(9) COLLATE utf8mb4_bin)",
        "CREATE TABLE t LIKE s",
        "INSERT INTO s VALUES ('🥄'), ('?'), ('????')");
    String url =
        urlWith(
            mysql
                ? "connectionCollation=utf8_general_ci"
                : "initSql=SET NAMES utf8 COLLATE utf8_general_ci");

    Jobs.run(
        jobs.jdbc(Map.of("url", url, "table", "s", "where", "v = '🥄'")),
        jobs.jdbc(Map.of("url", url, "table", "t", "bulk", false)));

    assertThat(jobs.texts("SELECT HEX(v) FROM t")).containsExactly("F09FA584");
  }

  @Test
  void aNarrowCharacterSetForLiteralsIsRefused() throws SQLException {
    jobs.execute("CREATE TABLE t (v TEXT)");
    String url =
        urlWith(
            mysql
                ? "connectionCollation=latin1_bin"
                : "initSql=SET character_set_connection=latin1");
    Map<String, Object> source = jobs.jdbc(Map.of("url", url, "query", "SELECT '城' AS v"));

    assertThatThrownBy(() -> Jobs.run(source, jobs.table("t")))
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("character set is latin1");
  }

  @Test
  void textWithQuotesIsConvertedOnAServerWithNoBackslashEscapes() throws SQLException {
    jobs.execute(
        "CREATE TABLE s (v VARCHAR(9) CHARACTER SET latin1, j JSON)",
        "CREATE TABLE t LIKE s",
        "INSERT INTO s VALUES (X'E9275C', JSON_ARRAY('é'))");
    String url = urlWith("sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES'");

    Jobs.run(jobs.table("s"), jobs.jdbc(Map.of("url", url, "table", "t", "bulk", false)));

    assertThat(jobs.texts("SELECT CONCAT(HEX(v), j) FROM t")).containsExactly("E9275C[\"é\"]");
  }

  @Test
  void aCompressedConnectionReadsAndLoads() throws SQLException {
    jobs.execute("CREATE TABLE t (v LONGTEXT)");
    String url = urlWith("useCompression=true&socketTimeout=60000");

    Jobs.run(
        jobs.jdbc(Map.of("url", url, "query", "SELECT REPEAT('a', 1000000) AS v")),
        jobs.jdbc(Map.of("url", url, "table", "t")));

    assertThat(jobs.texts("SELECT v = REPEAT('a', 1000000) FROM t")).containsExactly("1");
  }

  @Test
  void aRowThatOutgrowsThePacketAsItIsEscapedNamesTheLimit() throws SQLException {
    jobs.execute("CREATE TABLE t (v LONGBLOB)");
    // Connector/J takes the lower of its own limit and the server's.
    String url = urlWith(mysql ? "maxAllowedPacket=1000000" : "");
    String limit = mysql ? "1000000" : "@@max_allowed_packet";
    Map<String, Object> source =
        jobs.jdbc(Map.of("query", "SELECT REPEAT(X'00', " + limit + " DIV 2 + 1) AS v"));
    Map<String, Object> sink = jobs.jdbc(Map.of("url", url, "table", "t", "bulk", false));

    assertThatThrownBy(() -> Jobs.run(source, sink)).hasMessageContaining("max_allowed_packet");
  }

  @Test
  void overwriteSeesACascadeIntoANamesakeInAnotherDatabase() throws SQLException {
    jobs.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    try (Jobs other = new Jobs(database())) {
      other.execute(
          "CREATE TABLE t (id INT, FOREIGN KEY (id) REFERENCES %s.t (id) ON DELETE CASCADE)"
              .formatted(jobs.database().name()),
          "INSERT INTO t VALUES (1)");
      Map<String, Object> source = jobs.jdbc(Map.of("query", "SELECT 2 AS id"));

      for (String options :
          List.of("", "useInformationSchema=false", "databaseTerm=SCHEMA&useCatalogTerm=SCHEMA")) {
        Map<String, Object> sink =
            jobs.jdbc(Map.of("url", urlWith(options), "table", "t", "mode", "overwrite"));
        assertThatThrownBy(() -> Jobs.run(source, sink), options)
            .hasMessageContainingAll("ON DELETE", other.database().name() + ".t");
      }
      assertThat(other.texts("SELECT id FROM t")).containsExactly("1");
    }
  }
}
