package io.ladle.internal.file.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.file.FileJobs;
import io.ladle.internal.format.binary.Duck;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The columns that the source leaves out or adds. */
class ExtraColumnsTest {

  private static final String APPEND = "table, `mode`: `append`";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() {
    jobs = new FileJobs(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        ",v/0,a/1,b; v",
        "Unnamed: 0,v/0,a/1,b; v",
        ",Unnamed: 0,v/0,0,a/1,1,b; v",
        ",v/,a/,b; v",
        ",v/0,a/7,b; Unnamed: 0,v",
        ",v/0,a/,b; Unnamed: 0,v",
        ",v/00,a/01,b; Unnamed: 0,v",
        ",v/0,a/total2,b; Unnamed: 0,v"
      })
  void aNewTableLosesOnlyACountOfTheRows(String lines, String names) throws IOException {
    jobs.save("a.csv", lines.replace('/', '\n'));

    assertThat(jobs.plan("a.csv, `types`: `infer`", "").sourceSchema().names())
        .containsExactly(names.split(",", -1));
    assertThat(jobs.rows("a.csv")).hasSize(2).first().asString().endsWith("a");
  }

  @Test
  void aTableThatLacksTheIndexTakesAnyNumbersButNoLabels() throws Exception {
    jobs.save("first.csv", "v\nz\n");
    jobs.save("sorted.csv", ",v\n7,a\n3,b\n");
    jobs.save("labelled.csv", ",v\nOslo,c\n");
    Duck.query(
        folder.resolve("f.parquet"), "COPY (SELECT 'c' v, 5::BIGINT __index_level_0__) TO FILE");
    jobs.run("first.csv", APPEND);
    jobs.run("sorted.csv", APPEND);
    jobs.run("f.parquet", APPEND);

    assertThat(jobs.rows("table")).containsExactly("z", "a", "b", "c");
    assertThatThrownBy(() -> jobs.run("labelled.csv", APPEND)).hasMessageContaining("Unnamed: 0");
  }

  @Test
  void anIndexThatTheJobNamesStays() throws IOException {
    jobs.save("a.csv", ",v\n0,a\n");
    String rename = "`transforms`: [{`type`: `rename`, `columns`: {`Unnamed: 0`: `id`}}]";

    assertThat(jobs.rows("a.csv", rename)).containsExactly("0|a");
    assertThat(jobs.rows("a.csv, `types`: {`Unnamed: 0`: `int32`}")).containsExactly("0|a");
  }

  @Test
  void addsEachFilesNameAndOneTimeForTheRun() throws Exception {
    jobs.save("in/50%25.csv", "1\n");
    jobs.save("in/b.csv", "2\n");
    String source =
        "in, `header`: false, `addColumns`: {`file`: `fileName`, `path`: `filePath`, `at`: `loadTime`}";
    long before = Instant.now().getEpochSecond();
    jobs.run(source, APPEND, "`tasks`: 2");

    Path table = folder.resolve("table/*.parquet");
    assertThat(Duck.query(table, "SELECT column1, file, path FROM FILE ORDER BY 1"))
        .containsExactly(
            "1|50%25.csv|" + folder + "/in/50%25.csv", "2|b.csv|" + folder + "/in/b.csv");
    assertThat(Duck.query(table, "SELECT DISTINCT epoch(\"at\")::BIGINT FROM FILE"))
        .singleElement()
        .satisfies(
            at -> assertThat(Long.valueOf(at)).isBetween(before, Instant.now().getEpochSecond()));
    assertThat(jobs.verify(source, APPEND)).isTrue();
    assertThat(jobs.run(source, APPEND).rowsWritten()).isEqualTo(2);
    assertThatThrownBy(() -> jobs.columns("table, `addColumns`: {`FILE`: `fileName`}"))
        .hasMessageContaining("such a column already");
  }
}
