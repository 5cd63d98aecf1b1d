package io.ladle.internal.format.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.internal.file.FileJobs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A day that other readers would take for another reaches no ORC file. */
class OrcBadRowsTest {
  private static final String SOURCE = "in.csv, `types`: {`day`: `date`}";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() throws IOException {
    jobs = new FileJobs(folder);
    jobs.save("in.csv", "k,day\na,1582-10-04\na,1582-10-10\na,\n");
  }

  @Test
  void itStopsTheJob() {
    assertThatThrownBy(() -> jobs.run(SOURCE, "out.orc"))
        .hasMessageContainingAll("line 3", "\"day\"", "write Parquet");
    assertThat(folder.resolve("out.orc")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.orc", "out, `format`: `orc`, `partitionBy`: `k`"})
  void itCanBeSetAside(String sink) {
    JobReport report =
        jobs.run(SOURCE, sink, "`rejects`: {`max`: 1, `path`: `" + folder + "/bad`}");

    assertThat(report.rowsWritten()).isEqualTo(2);
    assertThat(report.rowsRejected()).isOne();
    assertThat(jobs.rows(sink.split(",", -1)[0])).containsExactly("a|1582-10-04", "a|NULL");
  }

  @Test
  void itCanNameAPartition() {
    jobs.run(SOURCE, "out, `format`: `orc`, `partitionBy`: `day`");

    assertThat(jobs.rows("out")).contains("a|1582-10-10");
  }
}
