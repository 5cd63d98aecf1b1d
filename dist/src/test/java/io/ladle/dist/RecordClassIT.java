package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.OwnStaging;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generates classes, and uses them in MapReduce programs that are compiled beside them. */
@Tag("slow")
@ExtendWith(Shared.class)
final class RecordClassIT {
  private static final String PROGRAM = "../examples/record-class/ColdestAndWarmest.java";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"text", "sequencefile"})
  void weatherGoesThroughFilesAndAMapReduceJobBackToATable(String format, Distribution ladle)
      throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE weather (year int, temperature numeric(4,1), quality text)",
          """
          INSERT INTO weather SELECT nullif(1950 + n % 7, 1953), CASE WHEN n % 7 <> 1 THEN nullif(n % 401 - 200, 7) / 10.0 END,
            (ARRAY['good', '', 'très bon', NULL])[n % 401 % 4 + 1] FROM generate_series(1, 3000) n
          """,
          "CREATE TABLE extremes (LIKE weather)");
      String importing =
          Jobs.job(Jobs.jdbc(database, "\"table\": \"weather\""), Jobs.file("weather", format), 2);
      ladle.job(folder, importing).run().succeeded();
      ladle
          .ladle(
              folder,
              "codegen",
              Files.writeString(folder.resolve("import.json"), importing).toString())
          .run()
          .succeeded();

      compileAndRun(
          ladle,
          Path.of(PROGRAM).toAbsolutePath(),
          "ColdestAndWarmest",
          format,
          "weather",
          "extremes");
      ladle
          .job(
              folder,
              Jobs.job(
                  Jobs.file("extremes", format), Jobs.jdbc(database, "\"table\": \"extremes\"")))
          .run()
          .succeeded();

      String expected =
          """
          (SELECT DISTINCT ON (year) * FROM weather ORDER BY year, temperature NULLS LAST) UNION ALL
          (SELECT DISTINCT ON (year) * FROM weather ORDER BY year, temperature DESC NULLS LAST)""";
      // A year with no temperature has no one extreme, so its quality is any of its rows'.
      String comparable =
          "SELECT year, temperature, CASE WHEN year IS DISTINCT FROM 1951 THEN quality END FROM (%s) t";
      assertThat(Sql.number(database, "SELECT count(*) FROM extremes")).isEqualTo(14);
      assertThat(
              Sql.number(
                  database,
                  Sql.difference(
                      comparable.formatted(expected), comparable.formatted("TABLE extremes"))))
          .isZero();
    }
  }

  @Test
  void postgreSqlsTypesPassThroughHadoopsOwnDatabaseFormats(Distribution ladle) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          """
          CREATE TABLE kinds (value boolean, class smallint, "p#1" bigint, "p$1" real, d float8, n numeric, s text, b bytea, day date,
            t time, ts timestamp, tz timestamptz, u uuid)""",
          """
          INSERT INTO kinds VALUES
            (true, -1, 9223372036854775807, 0.1, 'NaN', 1e-30, 'é', '\\x00ff', '0044-03-15 BC', '23:59:59.999999',
              '1582-10-10 01:02:03.654321', '2023-10-29 02:30+02', gen_random_uuid()),
            (false, 0, 0, 0, 0, 0, '', '', 'infinity', '00:00', '-infinity', 'infinity', gen_random_uuid())""");
      copiesEveryValue(ladle, database, "org.postgresql.Driver");
    }
  }

  @Test
  void mariaDbsTypesPassThroughHadoopsOwnDatabaseFormats(Distribution ladle) throws Exception {
    try (TestDatabase database = TestDatabase.mariadb()) {
      database.execute(
          "CREATE TABLE kinds (i int unsigned, n decimal(30,4), s varchar(9), b blob, day date, t time(6), ts datetime(6))",
          """
          INSERT INTO kinds VALUES (4294967295, -0.001, 'é', x'00ff', '1200-06-15', '-838:59:58.5', '1582-10-10 01:02:03.654321'),
            (0, 0, '', '', '9999-12-31', '-00:00:00.5', '1969-12-31 23:59:59')""");
      copiesEveryValue(ladle, database, "org.mariadb.jdbc.Driver");
    }
  }

  private void copiesEveryValue(Distribution ladle, TestDatabase database, String driver)
      throws Exception {
    database.execute(
        "INSERT INTO kinds (s) VALUES (NULL)",
        "CREATE TABLE copied AS SELECT * FROM kinds WHERE 1 = 0");
    ladle
        .ladle(
            folder,
            "codegen",
            database.url(),
            "--user",
            database.user(),
            "--password",
            "${env:SECRET}",
            "--query",
            "SELECT * FROM kinds")
        .with("SECRET", database.password())
        .run()
        .succeeded();
    Path program =
        Files.writeString(
            folder.resolve("Copy.java"),
            """
        import org.apache.hadoop.conf.Configuration;
        import org.apache.hadoop.io.LongWritable;
        import org.apache.hadoop.mapreduce.*;
        import org.apache.hadoop.mapreduce.lib.db.*;

        public class Copy extends Reducer<LongWritable, QueryResult, QueryResult, LongWritable> {
          @Override
          protected void reduce(LongWritable key, Iterable<QueryResult> rows, Context context)
              throws java.io.IOException, InterruptedException {
            for (QueryResult row : rows) {
              context.write(new QueryResult().parse(row.format()), key);
            }
          }

          public static void main(String[] args) throws Exception {
            Job job = Job.getInstance(new Configuration());
            DBConfiguration.configureDB(job.getConfiguration(), args[0], args[1], args[2], args[3]);
            DBInputFormat.setInput(job, QueryResult.class, "SELECT * FROM kinds", "SELECT count(*) FROM kinds");
            DBOutputFormat.setOutput(job, "copied", QueryResult.COLUMNS.size());
            job.setMapOutputKeyClass(LongWritable.class);
            job.setMapOutputValueClass(QueryResult.class);
            job.setReducerClass(Copy.class);
            System.exit(job.waitForCompletion(false) ? 0 : 1);
          }
        }
        """);

    compileAndRun(
        ladle, program, "Copy", driver, database.url(), database.user(), database.password());

    assertThat(Sql.number(database, Sql.difference("SELECT * FROM kinds", "SELECT * FROM copied")))
        .isZero();
  }

  /** Runs a program on Hadoop's local runner, with the plugins' jars for their drivers. */
  private void compileAndRun(Distribution ladle, Path program, String... mainAndArguments)
      throws Exception {
    String bin = System.getProperty("java.home") + "/bin/";
    OwnStaging.configure(folder);
    String classPath = ".:%1$s/lib/*:%1$s/plugins/*".formatted(ladle.home());
    new Command(
            folder,
            bin + "javac",
            "-J-XX:TieredStopAtLevel=1",
            "-proc:none",
            "-cp",
            classPath,
            "-d",
            ".",
            program.toString())
        .run()
        .succeeded();
    new Command(folder, mainAndArguments)
        .under(bin + "java", "-XX:TieredStopAtLevel=1", "-cp", classPath)
        .run()
        .succeeded();
  }
}
