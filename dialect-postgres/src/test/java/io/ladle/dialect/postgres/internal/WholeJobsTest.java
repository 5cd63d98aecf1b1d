package io.ladle.dialect.postgres.internal;

import static io.ladle.dialect.postgres.internal.Jobs.file;
import static io.ladle.dialect.postgres.internal.Jobs.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Awkward keys and empty results, from the table to files that another program reads. */
class WholeJobsTest {
  private static final Jobs JOBS = new Jobs(TestDatabase.postgres());

  @TempDir Path dir;

  @AfterEach
  void dropTables() {
    JOBS.execute("DROP TABLE IF EXISTS t");
  }

  @AfterAll
  static void drop() {
    JOBS.close();
  }

  @ParameterizedTest(name = "{0} in {3} tasks")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "text | CASE g WHEN 1 THEN 'a''b' WHEN 100 THEN 'z\\' ELSE concat('inv-', to_hex(g * 401)) END | 100 | 16",
        "uuid | md5(g::text)::uuid | 10000 | 4",
        "bigint | CASE WHEN g <= 19000 THEN g ELSE (g - 18990) * 2000 END | 20000 | 8"
      })
  void rangesOfAKeyGiveEveryRowInEvenParts(String type, String key, int rows, int tasks)
      throws SQLException {
    JOBS.execute(
        "CREATE TABLE t (k " + type + " PRIMARY KEY)",
        "INSERT INTO t SELECT " + key + " FROM generate_series(1, " + rows + ") g");
    Path out = dir.resolve("out");

    JobReport report =
        run(JOBS.table("t", "split", Map.of("by", "k")), file(out, "parquet"), "tasks", tasks);

    assertThat(Jobs.duck("SELECT k::text FROM " + Jobs.parquet(out) + " ORDER BY 1"))
        .hasSize(rows)
        .isEqualTo(JOBS.texts("SELECT k::text COLLATE \"C\" FROM t ORDER BY 1"));
    assertThat(report.tasks()).hasSize(tasks);
    assertThat(report.skew()).isLessThanOrEqualTo(1.15);
  }

  @ParameterizedTest(name = "{0} rows in the table")
  @ValueSource(ints = {0, 50})
  void filesWithNoRowsStillCarryTheSchema(int rows) throws SQLException, IOException {
    JOBS.execute(
        "CREATE TABLE t AS SELECT g AS id, now() AS seen FROM generate_series(1, " + rows + ") g");
    Map<String, Object> source = rows == 0 ? JOBS.table("t") : JOBS.table("t", "where", "id < 0");

    for (String format : List.of("parquet", "avro")) {
      assertThat(run(source, file(dir.resolve(format), format), "tasks", 4).rowsWritten()).isZero();
    }

    assertThat(
            Jobs.duck(
                "SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM "
                    + Jobs.parquet(dir.resolve("parquet"))
                    + ")"))
        .containsExactly("id INTEGER", "seen TIMESTAMP WITH TIME ZONE");
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(dir.resolve("avro"), "part-*");
        DataFileStream<Object> avro =
            new DataFileStream<>(
                Files.newInputStream(parts.iterator().next()), new GenericDatumReader<>())) {
      assertThat(avro.getSchema().getFields())
          .map(Schema.Field::name)
          .containsExactly("id", "seen");
      assertThat(avro.hasNext()).isFalse();
    }
  }
}
