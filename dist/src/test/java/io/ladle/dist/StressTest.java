package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs at the far ends of their shapes. Each goes to files and back, and the server compares. */
@Tag("heavy")
class StressTest {
  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  private JobReport roundTrip(String rows, String format, int tasks) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute("CREATE TABLE t AS " + rows, "CREATE TABLE copy (LIKE t)");
      String files = Jobs.file(folder + "/out", format);
      JobReport report =
          ladle.run(
              Jobs.job(
                  Jobs.jdbc(database, "\"table\": \"t\", \"split\": {\"by\": \"id\"}"),
                  files,
                  tasks));
      ladle.run(Jobs.job(files, Jobs.jdbc(database, "\"table\": \"copy\"")));
      assertThat(
              Sql.number(
                  database,
                  Sql.difference("SELECT md5(t::text) FROM t", "SELECT md5(copy::text) FROM copy")))
          .isZero();
      return report;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void aThousandColumns(String format) throws Exception {
    String columns =
        IntStream.range(1, 1000)
            .mapToObj(i -> (i % 2 == 0 ? "id * %d" : "'v' || id %% %d").formatted(i) + " AS c" + i)
            .collect(Collectors.joining(", "));
    assertThat(
            roundTrip("SELECT id, " + columns + " FROM generate_series(1, 300) id", format, 2)
                .rowsWritten())
        .isEqualTo(300);
  }

  @Test
  void twoHundredTasks() throws Exception {
    assertThat(roundTrip("SELECT id FROM generate_series(1, 2000) id", "csv", 200).tasks())
        .hasSize(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void aValueOfFiftyMegabytes(String format) throws Exception {
    assertThat(
            roundTrip(
                    "SELECT id, repeat('a,\"b' || chr(10), CASE id WHEN 2 THEN 10485760 ELSE 1 END) AS v FROM generate_series(1, 3) id",
                    format,
                    1)
                .rowsWritten())
        .isEqualTo(3);
  }
}
