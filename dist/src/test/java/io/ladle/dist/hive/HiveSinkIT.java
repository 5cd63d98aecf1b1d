package io.ladle.dist.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Shared;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code hive} sink and source beside tables that Hive made, filled or changed. */
@ExtendWith(Shared.class)
@Tag("heavy")
final class HiveSinkIT {
  private static final String APPEND = "`mode`: `append`";

  @AutoClose private final HiveJobs jobs;
  private final Path folder;

  HiveSinkIT(Distribution distribution, @TempDir Path folder) throws IOException {
    this.folder = folder;
    jobs = new HiveJobs(distribution, folder);
  }

  @Test
  void eachModeLeavesThePartitionsThatHaveRows() throws IOException {
    jobs.load("k,n|a,1|b,2", "`partitionBy`: `k`");
    assertThatThrownBy(() -> jobs.load("k,n|a,1", "")).hasMessageContaining("exists already");

    jobs.load("n,k|3,b|4,c", APPEND);
    assertThat(jobs.ask("SELECT k, n FROM DB.t"))
        .containsExactlyInAnyOrder("a|1", "b|2", "b|3", "c|4");

    assertThatThrownBy(() -> jobs.load("k,n,more|d,5,x", "`mode`: `overwrite`"))
        .hasMessageContaining("would delete");
    assertThat(jobs.ask("SHOW PARTITIONS DB.t")).containsExactly("k=a", "k=b", "k=c");
    assertThat(jobs.ask("SHOW COLUMNS IN DB.t")).hasSize(2);

    jobs.load("k,n|b,5|d,6", "`mode`: `overwrite`, `replace`: `partitions`");
    assertThat(jobs.ask("SELECT k, n FROM DB.t"))
        .containsExactlyInAnyOrder("a|1", "b|5", "c|4", "d|6");

    jobs.load("k,n|e,7|d,8", "`mode`: `merge`, `key`: `N`");
    jobs.load("k,n|f,1|f,4", "`mode`: `merge`, `key`: `N`");
    assertThat(jobs.ask("SELECT k, n FROM DB.t"))
        .containsExactlyInAnyOrder("f|1", "b|5", "f|4", "d|6", "e|7", "d|8");
    assertThat(jobs.ask("SHOW PARTITIONS DB.t")).containsExactly("k=b", "k=d", "k=e", "k=f");

    jobs.load("k,n|z,9", "`mode`: `overwrite`, `replace`: `all`");
    assertThat(jobs.ask("SHOW PARTITIONS DB.t")).containsExactly("k=z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO", "TEXTFILE"})
  void aTableOfHivesDecidesTheFormatOrderAndTypesAndGetsNewColumns(String stored)
      throws IOException {
    jobs.ask(
        "CREATE EXTERNAL TABLE DB.t (id BIGINT, note STRING, price DOUBLE, first_name STRING) PARTITIONED BY (d DATE) STORED AS "
            + stored);
    jobs.ask("INSERT INTO DB.t PARTITION (d = '2024-01-01') VALUES (1, 'old', 0.5, NULL)");
    String source =
        jobs.csv(
            "First Name,D,price,Id|Ann,2024-01-01,0.99,2|,2024-01-02,,3",
            "`Id`: `int32`, `price`: `decimal(4,2)`");

    assertThat(jobs.run(source, jobs.table(APPEND)).warnings())
        .singleElement()
        .asString()
        .contains("NULL in the columns note");
    jobs.run(jobs.table(""), "`type`: `file`, `path`: `%s/out.csv`".formatted(folder));
    jobs.load("id,Added,d|4,new,2024-01-01", APPEND);

    assertThat(jobs.ask("SELECT * FROM DB.t"))
        .containsExactlyInAnyOrder(
            "1|old|0.5|NULL|NULL|2024-01-01",
            "2|NULL|0.99|Ann|NULL|2024-01-01",
            "3|NULL|NULL|NULL|NULL|2024-01-02",
            "4|NULL|NULL|NULL|new|2024-01-01");
    assertThat(Files.readAllLines(folder.resolve("out.csv")))
        .containsExactlyInAnyOrder(
            "id,note,price,first_name,d",
            "1,old,0.5,,2024-01-01",
            "2,,0.99,Ann,2024-01-01",
            "3,,,,2024-01-02");
    assertThat(jobs.ask("DESCRIBE FORMATTED DB.t PARTITION (d = '2024-01-01')"))
        .noneMatch(line -> line.matches(".*(numRows|COLUMN_STATS_ACCURATE).*"));
  }

  @Test
  void theSourceReadsTheDatesAndWallClocksThatHiveWrote() throws IOException {
    List<String> rows =
        List.of(
            "1200-06-15,1200-06-15 12:00:00.5",
            "1850-01-01,1850-01-01 01:00:00",
            "2024-07-01,2024-07-01 23:30:00");
    jobs.ask("CREATE EXTERNAL TABLE DB.t (d DATE, t TIMESTAMP) STORED AS PARQUET");
    jobs.hive.runInZone(
        "America/St_Johns",
        "INSERT INTO %s.t VALUES ('%s')"
            .formatted(
                jobs.database,
                String.join(
                    "'), ('", rows.stream().map(row -> row.replace(",", "', '")).toList())));

    jobs.run(
        jobs.table(""), "`type`: `file`, `path`: `%s/out.csv`, `header`: false".formatted(folder));

    assertThat(Files.readAllLines(folder.resolve("out.csv"))).isEqualTo(rows);
  }

  @Test
  void aValueThatHiveWouldChangeIsABadRow() throws IOException {
    jobs.ask("CREATE EXTERNAL TABLE DB.t (s VARCHAR(2), d DATE) STORED AS PARQUET");

    assertThatThrownBy(() -> jobs.run(jobs.csv("s,d|abc,", "`s`: `string`"), jobs.table("")))
        .hasMessageContainingAll("line 2", "\"s\"");
    assertThatThrownBy(() -> jobs.load("s,d|a,|a,infinity", ""))
        .hasMessageContainingAll("line 3", "year 1 to 9999");
    jobs.ladle.run(
        jobs.ladle.parse(
            HiveJobs.json(jobs.csv("s,d|a,-infinity|b,9999-12-31", ""), jobs.table(""))
                .replaceFirst(
                    "}$", ", \"rejects\": {\"max\": 1, \"path\": \"" + folder + "/bad\"}}"),
            Map.of()));

    assertThat(jobs.ask("SELECT * FROM DB.t")).containsExactly("b|9999-12-31");
  }

  @Test
  void aRunThatFailsWhilePublishingLeavesNoTable() {
    assertThatThrownBy(
            () -> jobs.load("k,n|a,1|__HIVE_DEFAULT_PARTITION__,2", "`partitionBy`: `k`"))
        .hasMessageContaining("for NULL");

    assertThat(jobs.ask("SHOW TABLES IN DB")).isEmpty();
    assertThat(jobs.location().getParent()).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      value = {
        "VIEW DB.t AS SELECT 'x' a; is a view",
        "EXTERNAL TABLE DB.t (a STRING) CLUSTERED BY (a) INTO 2 BUCKETS; has buckets",
        "EXTERNAL TABLE DB.t (a STRING) STORED AS RCFILE; RCFileInputFormat",
        "EXTERNAL TABLE DB.t (a STRING) TBLPROPERTIES ('skip.header.line.count'='1'); skip.header.line.count",
        "EXTERNAL TABLE DB.t (a STRING) PARTITIONED BY (dt STRING); which the rows lack",
      })
  void aTableThatWouldNotHoldTheRowsIsRefusedByName(String definition, String reason) {
    jobs.ask("CREATE " + definition);

    assertThatThrownBy(() -> jobs.load("a|x", APPEND))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll(jobs.database + ".t", reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "insert_only"})
  void aTransactionalTableIsRefusedByName(String kind) {
    jobs.hive.createTransactional(jobs.database, "t", kind);

    assertThatThrownBy(() -> jobs.load("a|x", APPEND))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining(jobs.database + ".t is a transactional (ACID) table");
  }

  @Test
  void aDroppedPartitionStaysDroppedAndOneThatLiesElsewhereStopsAnOverwrite() throws IOException {
    jobs.load("k,n|a,1|b,2", "`partitionBy`: `k`, `path`: `%s/t`".formatted(folder));
    jobs.ask("ALTER TABLE DB.t DROP PARTITION (k = 'a')");
    jobs.ask("ALTER TABLE DB.t ADD PARTITION (k = 'c') LOCATION '" + folder + "/c'");

    jobs.load("k,n|b,3", APPEND);
    jobs.load("n|4", APPEND + ", `partition`: {`k`: `c`}");

    assertThatThrownBy(() -> jobs.load("k,n|c,5", APPEND))
        .hasMessageContaining("folder or a format of its own");
    assertThatThrownBy(() -> jobs.load("k,n|b,6", "`mode`: `overwrite`, `replace`: `all`"))
        .hasMessageContaining("its rows would stay");
    assertThatThrownBy(
            () -> jobs.ladle.preview(jobs.job(jobs.table(""), "`type`: `file`, `path`: `-`"), 1))
        .hasMessageContaining("k=c");
    assertThat(jobs.ask("SELECT k, n FROM DB.t")).containsExactlyInAnyOrder("b|2", "b|3", "c|4");
  }

  @Test
  void aFolderBecomesATableOnlyIfTheJobNamesIt() throws IOException {
    jobs.run(
        jobs.csv("Kind,N|a,1", ""),
        "`type`: `file`, `path`: `%s`, `partitionBy`: `Kind`".formatted(jobs.location()));
    String keys = APPEND + ", `partitionBy`: `kind`";

    assertThatThrownBy(() -> jobs.load("Kind,N|b,2", keys)).hasMessageContaining("has files");
    jobs.load("Kind,N|b,2", keys + ", `path`: `%s`".formatted(jobs.location()));

    assertThat(jobs.ask("SELECT kind, n FROM DB.t")).containsExactlyInAnyOrder("a|1", "b|2");
  }

  @Test
  void aMirrorDeletesRowsAndTheirPartitions() throws Exception {
    try (TestDatabase shop = TestDatabase.postgres()) {
      shop.execute(
          "CREATE TABLE o (id int PRIMARY KEY, k text, v int)",
          "INSERT INTO o VALUES (1, 'a', 1), (2, 'b', 2), (3, 'b', 3)");
      String source =
          Jobs.jdbc(shop, "`table`: `o`, `incremental`: {`column`: `v`}").replaceAll("^\\{|}$", "");
      JobSpec job = jobs.job(source, jobs.table("`mode`: `mirror`, `partitionBy`: `k`"));

      jobs.ladle.run(job);
      shop.execute("DELETE FROM o WHERE id = 1", "UPDATE o SET k = 'c', v = 4 WHERE id = 2");
      jobs.ladle.run(job);

      assertThat(jobs.ask("SELECT * FROM DB.t")).containsExactlyInAnyOrder("2|4|c", "3|3|b");
      assertThat(jobs.ask("SHOW PARTITIONS DB.t")).containsExactly("k=b", "k=c");
    }
  }

  @Test
  void anIncrementalJobKeepsItsPositionWithTheFilesAndIsVerified() throws Exception {
    try (TestDatabase shop = TestDatabase.postgres()) {
      shop.execute(
          "CREATE TABLE o (\"Order Id\" int PRIMARY KEY, placed timestamp, amount numeric)",
          "INSERT INTO o VALUES (1, '2024-01-31 10:00', 9)");
      String source =
          Jobs.jdbc(shop, "`table`: `o`, `incremental`: {`column`: `Order Id`}")
              .replaceAll("^\\{|}$", "");
      JobSpec job = jobs.job(source, jobs.table("`partitionBy`: `day(placed)`"));

      jobs.ladle.run(job);
      shop.execute("INSERT INTO o VALUES (2, '2024-02-01', 100)");
      jobs.ladle.run(job);
      jobs.ladle.run(job);

      assertThat(jobs.ask("SELECT order_id, placed_day, amount > 10 FROM DB.t"))
          .containsExactlyInAnyOrder("1|2024-01-31|false", "2|2024-02-01|true");
      assertThat(jobs.ask("DESCRIBE DB.t")).anyMatch(line -> line.startsWith("amount|decimal("));
      assertThat(jobs.ladle.verify(job)).singleElement().matches(Verdict::equal);
    }
  }
}
