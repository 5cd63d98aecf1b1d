package io.ladle.dist.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.PyIceberg;
import io.ladle.dist.harness.Spark;
import io.ladle.dist.harness.Tables;
import io.ladle.internal.plan.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and PyIceberg judge Ladle's tables, and Ladle reads Spark's. */
@Tag("heavy")
final class IcebergTest {
  private final InProcess ladle = new InProcess();
  @AutoClose private final Tables shop = Tables.on("postgres");
  @TempDir private Path warehouse;
  private Spark spark;

  @BeforeEach
  void shareWarehouse() {
    spark =
        Spark.v4()
            .run(
                "SET spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
                "SET spark.sql.catalog.lake.type=hadoop",
                "SET `spark.sql.catalog.lake.cache-enabled`=false",
                "SET spark.sql.catalog.lake.warehouse=" + warehouse);
  }

  private String iceberg(String keys) {
    return "{\"type\": \"iceberg\", \"table\": \"db.t\", \"catalog\": {\"type\": \"hadoop\", \"warehouse\": \"%s\"}%s}"
        .formatted(warehouse, keys.isEmpty() ? "" : ", " + keys.replace('`', '"'));
  }

  private String job(String sourceKeys, String sinkKeys) {
    return Jobs.job(shop.jdbc(sourceKeys.replace('`', '"')), iceberg(sinkKeys), 2);
  }

  private Path version() throws IOException {
    Path metadata = warehouse.resolve("db/t/metadata");
    return metadata.resolve(
        "v" + Files.readString(metadata.resolve("version-hint.text")) + ".metadata.json");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void bothReadTheTableAfterEachKindOfWrite(int format) throws Exception {
    shop.database()
        .execute(
            "CREATE TABLE t (id int PRIMARY KEY, day date, v text)",
            "INSERT INTO t SELECT i, date '2024-01-01' + i, 'v' || i FROM generate_series(1, 90) i");
    String[][] steps = {
      {
        "SELECT",
        "true",
        "`partitionBy`: [`month(day)`, `bucket(2, id)`], `properties`: {`format-version`: "
            + format
            + "}"
      },
      {"INSERT INTO t VALUES (91, NULL, 'new')", "id > 90", "`mode`: `append`"},
      {
        "UPDATE t SET v = 'moved', day = day + 40 WHERE id % 7 = 0",
        "id % 7 = 0",
        "`mode`: `upsert`"
      },
      {"UPDATE t SET v = 'again' WHERE id % 5 = 0", "id % 5 = 0", "`mode`: `upsert`"},
      {
        "DELETE FROM t WHERE id IN (3, 33)",
        "day < '2024-02-10'",
        "`mode`: `overwrite`, `replace`: {`where`: `day < '2024-02-10'`}"
      },
      {
        "DELETE FROM t WHERE id = 40",
        "day BETWEEN '2024-02-01' AND '2024-02-29'",
        "`mode`: `overwrite`, `replace`: `partitions`"
      },
      {
        "ALTER TABLE t ALTER id TYPE bigint, ADD more int; UPDATE t SET more = 1 WHERE id = 2",
        "id = 2",
        "`mode`: `upsert`"
      },
      {"DELETE FROM t WHERE id < 20", "true", "`mode`: `mirror`, `replace`: `all`"},
    };
    List<Path> versions = new ArrayList<>();
    List<List<List<String>>> bySpark = new ArrayList<>();
    for (String[] step : steps) {
      shop.database().execute(step[0]);
      ladle.run(job("`table`: `t`, `where`: `" + step[1] + "`", step[2]));
      List<List<String>> rows = spark.rows("SELECT * FROM lake.db.t ORDER BY id");
      assertThat(
              rows.stream()
                  .map(
                      row ->
                          row.stream()
                              .map(value -> Objects.toString(value, ""))
                              .collect(Collectors.joining(",", "(", ")"))))
          .as(step[2])
          .isEqualTo(shop.query("SELECT t::text FROM t ORDER BY id"));
      bySpark.add(rows);
      versions.add(version());
    }
    List<List<List<String>>> byPython = PyIceberg.read(versions);
    for (int i = 0; i < steps.length; i++) {
      assertThat(byPython.get(i))
          .as(steps[i][2])
          .containsExactlyInAnyOrderElementsOf(bySpark.get(i));
    }
  }

  @Test
  void bothReadEveryTypeAndSparkFindsRowsByTheirBounds() throws Exception {
    shop.database()
        .execute(
            """
            CREATE TABLE t AS SELECT 1::smallint id, true "a flag", 0.5::real r, 'NaN'::float8 f,
              (-1.25)::numeric(5,2) small, (-12345678901234567890.5)::numeric(22,1) wide, 1.125::numeric bare,
              'é😀' "t.x", '\\x00ff'::bytea b, date '1500-03-01' d, time '24:00' clock,
              timestamp '2024-03-10 02:30:00.000001' ts, timestamptz '1969-12-31 23:59:59.5+00' tz,
              'f0000000-0000-0000-0000-000000000001'::uuid u, '{"a": 1}'::jsonb j, ARRAY[1, NULL] l""",
            "INSERT INTO t (id) VALUES (2)");
    String job =
        job("`table`: `t`", "`partitionBy`: [`hour(tz)`, `wide`, `truncate(1, t.x)`, `d`]");
    ladle.run(job);

    assertThat(ladle.engine().verify(ladle.engine().parse(job), none -> {}, new Cancellation()))
        .allMatch(Verdict::equal);
    assertThat(
            spark.rows(
                """
                SELECT * FROM lake.db.t WHERE `a flag` AND r = 0.5 AND isnan(f) AND small = -1.25 AND wide < 0
                  AND b = X'00ff' AND d = date '1500-03-01' AND tz < timestamp '1970-01-01' AND clock > '2'"""))
        .containsExactly(
            List.of(
                "1",
                "true",
                "0.5",
                "NaN",
                "-1.25",
                "-12345678901234567890.5",
                "1.125000000000000000",
                "é😀",
                "00FF",
                "1500-03-01",
                "24:00:00",
                "2024-03-10 02:30:00.000001",
                "1969-12-31 23:59:59.5",
                "f0000000-0000-0000-0000-000000000001",
                "{\"a\": 1}",
                "[1,null]"));
    assertThat(PyIceberg.read(List.of(version())).get(0))
        .hasSize(2)
        .contains(
            List.of(
                "1",
                "True",
                "0.5",
                "nan",
                "-1.25",
                "-12345678901234567890.5",
                "1.125000000000000000",
                "é😀",
                "00ff",
                "1500-03-01",
                "24:00:00",
                "2024-03-10 02:30:00.000001",
                "1969-12-31 23:59:59.500000+00:00",
                "f0000000-0000-0000-0000-000000000001",
                "{\"a\": 1}",
                "[1, None]"));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void ladleReadsWhatSparkWroteAndDeletedFromAndWritesItBack(int format) throws Exception {
    spark.run(
        """
        CREATE TABLE lake.db.t USING iceberg PARTITIONED BY (p) TBLPROPERTIES ('format-version' = %d,
          'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
          'write.parquet.row-group-size-bytes' = 2000)
        AS SELECT CAST(id AS int) id, concat('p ', id %% 2) p, CAST(id / 4 AS decimal(20, 2)) `a b`,
          named_struct('x', id, 'm', map('k', array(id, NULL))) s FROM range(3000)"""
            .formatted(format),
        "DELETE FROM lake.db.t WHERE id % 3 = 0",
        "ALTER TABLE lake.db.t RENAME COLUMN s.x TO y",
        "ALTER TABLE lake.db.t ALTER COLUMN id TYPE bigint",
        "UPDATE lake.db.t SET `a b` = NULL WHERE id % 10 = 1");
    String bySpark = "SELECT concat_ws('|', id, p, `a b`, to_json(s)) FROM lake.db.t ORDER BY id";
    List<String> rows = spark.column(bySpark);

    ladle.run(Jobs.job(iceberg(""), shop.jdbc("\"table\": \"t\", \"create\": true"), 3));
    assertThat(
            shop.query(
                "SELECT concat_ws('|', id, p, a_b, replace(s::text, ' ', '')) FROM t x(id, p, a_b, s) ORDER BY id"))
        .hasSize(2000)
        .isEqualTo(rows);

    ladle.run(Jobs.job(iceberg("`where`: `id < 1000`"), iceberg("`mode`: `upsert`, `key`: `id`")));
    assertThat(spark.column(bySpark)).isEqualTo(rows);
  }

  @Test
  void commitsThatRaceLoseNoRow() throws Exception {
    spark.run(
        "CREATE TABLE lake.db.t (id int) USING iceberg TBLPROPERTIES ('commit.retry.num-retries' = 20)");
    CompletableFuture<?>[] writers =
        IntStream.range(0, 3)
            .mapToObj(
                writer ->
                    CompletableFuture.runAsync(
                        () -> {
                          for (int id = writer * 5; id < writer * 5 + 5; id++) {
                            if (writer == 0) {
                              spark.run("INSERT INTO lake.db.t VALUES (" + id + ")");
                            } else {
                              ladle.run(
                                  job(
                                      "`query`: `SELECT " + id + " id`",
                                      "`mode`: `upsert`, `key`: `id`"));
                            }
                          }
                        },
                        work -> new Thread(work).start()))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(writers).join();

    assertThat(spark.column("SELECT id FROM lake.db.t ORDER BY id"))
        .isEqualTo(IntStream.range(0, 15).mapToObj(String::valueOf).toList());
  }
}
