package io.ladle.dialect.postgres.internal;

import static io.ladle.dialect.postgres.internal.Jobs.file;
import static io.ladle.dialect.postgres.internal.Jobs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that travels as text is a bad row if its type's modifier would round or cut it. */
@Tag("slow")
class ModifiersTest {
  private static final Jobs JOBS = new Jobs(TestDatabase.postgres());

  @TempDir Path dir;

  @BeforeAll
  static void createTypes() {
    JOBS.execute(
        "CREATE DOMAIN tenth AS numeric(5,1)",
        "CREATE DOMAIN tenths AS tenth[]",
        "CREATE DOMAIN whole AS interval(0)",
        "CREATE TYPE span AS RANGE (subtype = tenth)",
        "CREATE TYPE item AS (note text, gone int, price numeric(5,1), code varchar(3))",
        "ALTER TYPE item DROP ATTRIBUTE gone");
  }

  @AfterEach
  void dropTarget() {
    JOBS.execute("DROP TABLE IF EXISTS t");
  }

  @AfterAll
  static void drop() {
    JOBS.close();
  }

  private JobReport runWithRejects(String query, Map<String, Object> sink) throws IOException {
    Path rejects = Files.createTempDirectory(dir, "run").resolve("rejects");
    return run(JOBS.query(query), sink, "rejects", Map.of("max", 5, "path", rejects.toString()));
  }

  @ParameterizedTest(name = "{0} takes {1} and refuses {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          numeric(5,1)[] | {1.50, NULL , nUll,NaN,2} | {1.5,1.25}
          numeric(5,1)[] | [0:1][1:1]={{1},{"2.5"}} | [0:1][1:1]={{1},{"2.55"}}
          numeric(5,1)[] | {} | {x}
          timestamp(0)[] | {2020-01-02 03:04:05.000,infinity} | {"2020-01-02 03:04:05.5"}
          timestamptz(1)[] | {2020-01-02 03:04:05.5+01} | {2020-01-02 03:04:05.55+01}
          time(0)[] | {24:00} | {10:00:00.7}
          time(6)[] | {10:00:00.1234560} | {10:00:00.1234567}
          timestamp[] | {"2020-01-02 03:04:05.123456"} | {"2020-01-02 03:04:05.1234567"}
          timetz | 10:00:00.1234560+01 | 10:00:00.1234567+01
          interval | 2.123456 sec | 2.1234567 sec
          varchar(3)[] | { abc  ,"a  ","\\"\\\\,",éé\\ ,NULL} | {"abc "}
          varchar(3)[] | {"",a b} | {abc\\ }
          char(3)[] | {a,"ab "} | {"abc "}
          bit(2)[] | {01} | {011}
          timetz(0) | 10:00:00+01 | 10:00:00.7+01
          interval(0) | 2 sec | 2.345 sec
          interval year to month | 1-2 | 1 year 3 days
          interval year | 5 | 1 mon -30 days
          interval day | 5 | 1.5
          interval day to hour | 1 2 | 1 day 02:30
          interval minute to second(1) | -1:30 | 1:30.25
          interval day[] | {48 days} | {25 hours}
          whole | 1 day | 0.5 sec
          tenth[] | {1.50,NULL} | {1.25}
          tenths | {1.5} | {1.25}
          tenths[] | {"{1.5,NULL}"} | {"{1.5,1.25}"}
          item | ("1.25,"")",1.50,) | ("a,b",1.25,c)
          item[] | {"(],,abc)",NULL} | {"(,1,abc )"}
          span | [1.5,) | (1,"2.25"]
          span_multirange | {[1,2], empty, (3,4.5)} | {[1,2], (3,4.55)}
          """)
  void onlyValuesThatFitLoad(String type, String good, String bad)
      throws IOException, SQLException {
    JOBS.execute("CREATE TABLE t (v " + type + ")");
    String query = "SELECT unnest(ARRAY['%s', NULL, '%s']) AS v".formatted(good, bad);
    String kept = "(VALUES ('%s'::%s), (NULL))".formatted(good, type);

    for (boolean bulk : new boolean[] {true, false}) {
      JOBS.execute("TRUNCATE t");

      JobReport report = runWithRejects(query, JOBS.table("t", "bulk", bulk));

      assertThat(report.rowsRejected()).isEqualTo(1);
      assertThat(JOBS.differences(kept, "t")).isEmpty();
    }
  }

  @ParameterizedTest(name = "{0}, {1}, bulk {2}, {3}")
  @CsvSource({
    "append, atomic, true, NOT DEFERRABLE",
    "append, atomic, true, INITIALLY DEFERRED",
    "append, atomic, false, INITIALLY DEFERRED",
    "append, direct, true, NOT DEFERRABLE",
    "append, direct, false, NOT DEFERRABLE",
    "overwrite, atomic, true, NOT DEFERRABLE",
    "upsert, atomic, true, NOT DEFERRABLE",
    "upsert, direct, true, NOT DEFERRABLE",
    "update, atomic, true, NOT DEFERRABLE",
    "update, direct, true, NOT DEFERRABLE"
  })
  void everyWayOfLoadingChecks(String mode, String commit, boolean bulk, String deferral)
      throws IOException, SQLException {
    JOBS.execute("CREATE TABLE t (id int PRIMARY KEY " + deferral + ", v numeric(5,1)[])");
    if (mode.equals("update")) {
      JOBS.execute("INSERT INTO t VALUES (1), (2)");
    }

    JobReport report =
        runWithRejects(
            "SELECT * FROM (VALUES (1, ARRAY[1.25]), (2, ARRAY[1.50])) AS q(id, v)",
            JOBS.table("t", "mode", mode, "commit", commit, "bulk", bulk));

    assertThat(report.rowsRejected()).isEqualTo(1);
    assertThat(JOBS.texts("SELECT t FROM t WHERE v IS NOT NULL")).containsExactly("(2,{1.5})");
  }

  @Test
  void oneValueAmongManyStopsTheJobAndIsNamed() throws IOException, SQLException {
    JOBS.execute("CREATE TABLE t (id int, a numeric(9,1)[])");
    StringBuilder lines = new StringBuilder("id,a\n");
    for (int id = 0; id < 20_000; id++) {
      lines.append(id).append(",{").append(id).append(id == 100 ? ".25}\n" : ".5}\n");
    }
    Path csv = Files.writeString(dir.resolve("in.csv"), lines);

    assertThatThrownBy(() -> run(file(csv, "csv"), JOBS.table("t")))
        .hasMessageContainingAll("line 102", "column \"a\"", "100.25", "numeric(9,1)");

    assertThat(JOBS.texts("SELECT count(*) FROM t")).containsExactly("0");
  }
}
