package io.ladle.dialect.oracle.standin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stand-in can fail a dialect: it has the traps that Oracle has. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class StandInDriverTest {
  private final Connection connection =
      new StandInDriver().connect(StandInDriver.PREFIX + "mem:traps", new Properties());
  private final Statement statement = connection.createStatement();

  StandInDriverTest() throws SQLException {
    statement.execute("CREATE TABLE t (a NUMBER(9), b NUMBER(9))");
    statement.execute("INSERT INTO t SELECT LEVEL, 0 FROM dual CONNECT BY LEVEL <= 100");
  }

  @AfterAll
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "SELECT a FROM t LIMIT 1                         | 933",
        "SELECT a FROM t AS x                            | 933",
        "SELECT a FROM (SELECT a FROM t) AS x            | 933",
        "SELECT 1                                        | 923",
        "SELECT a FROM t;                                | 911",
        "SELECT a _a FROM t                              | 911",
        "SELECT a \"x\"\"y\" FROM t                      | 3001",
        "SELECT a FROM t WHERE (a, b) > (1, 2)           | 1796",
        "SELECT a FROM t ORDER BY a IS NULL              | 933",
        "SELECT a FROM t x AS OF SCN 1                   | 900",
        "SELECT a FROM t AS OF SCN 1                     | 8181",
        "SELECT a FROM t SAMPLE (100)                    | 30562",
        "SELECT a FROM t PARTITION (p)                   | 2149",
        "CREATE TABLE u (a BIGINT)                       | 902",
        "CREATE TABLE u (a VARCHAR2(4001))               | 910",
        "DROP TABLE IF EXISTS u                          | 933"
      })
  void refusesWhatOracleRefuses(String sql, int code) {
    assertThatThrownBy(() -> statement.execute(sql))
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getErrorCode()).isEqualTo(code));
  }

  @Test
  void rownumCountsOnlyTheRowsThatPassItsFilter() throws SQLException {
    assertThat(statement.executeQuery("SELECT a FROM t WHERE ROWNUM > 1").next()).isFalse();
  }

  @Test
  void numberedRowsThatTieComeInAnotherOrderEachTime() throws SQLException {
    Set<Integer> firsts = new HashSet<>();
    for (int i = 0; i < 10; i++) {
      ResultSet rows =
          statement.executeQuery("SELECT s.*, ROWNUM n FROM (SELECT a FROM t ORDER BY b) s");
      rows.next();
      firsts.add(rows.getInt(1));
    }
    assertThat(firsts).hasSizeGreaterThan(1);
  }
}
