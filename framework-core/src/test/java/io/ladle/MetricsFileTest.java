package io.ladle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Explanation;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.RunOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsFileTest {

  private static final String NAME = "a \"b\"\\\nc";
  private static final String JOB = "{job_name=\"a \\\"b\\\"\\\\\\nc\"";

  @TempDir Path folder;

  private static JobReport report(String name, long rows, JobReport... tables) {
    Explanation none = Explanation.of("", "");
    JobReport.Task task = new JobReport.Task(rows + 1, rows, 1, Duration.ZERO, 0);
    return new JobReport(
        name,
        "",
        none,
        none,
        List.of(task),
        List.of(),
        Optional.empty(),
        Duration.ZERO,
        List.of(tables),
        0,
        1,
        OptionalLong.empty());
  }

  private static RunOutcome at(long second, Optional<JobReport> report) {
    return new RunOutcome(
        NAME,
        Instant.ofEpochSecond(second),
        Duration.ofMillis(1500),
        report,
        report.isPresent() ? Optional.empty() : Optional.of(new LadleException("away")),
        false);
  }

  @Test
  void totalsAndTheLastSuccessOutlastFailuresAndTheProcess() throws IOException {
    Path file = folder.resolve("job.prom");
    MetricsFile.open(file).record(at(100, Optional.of(report(NAME, 5, report("orders", 5)))));
    MetricsFile.open(file).record(at(200, Optional.of(report(NAME, 2, report("orders", 2)))));
    MetricsFile.open(file).recordUnnamed(at(300, Optional.empty()));

    assertThat(Files.readAllLines(file))
        .contains(
            "# TYPE ladle_runs_total counter",
            "ladle_last_run_success" + JOB + "} 0",
            "ladle_last_run_duration_seconds" + JOB + "} 1.500",
            "ladle_last_success_timestamp_seconds" + JOB + "} 201.500",
            "ladle_lag_seconds" + JOB + "} 101.500",
            "ladle_runs_total" + JOB + ",status=\"succeeded\"} 2",
            "ladle_runs_total" + JOB + ",status=\"failed\"} 1",
            "ladle_last_run_rows_written" + JOB + ",table=\"orders\"} 0",
            "ladle_rows_written_total" + JOB + ",table=\"orders\"} 7",
            "ladle_rows_rejected_total" + JOB + ",table=\"orders\"} 2");
    assertThat(folder.toFile().list()).containsExactly("job.prom");
  }

  @Test
  void replacesNoOtherFile() throws IOException {
    Path job = Files.writeString(folder.resolve("job.json"), "{}");

    assertThatThrownBy(() -> MetricsFile.open(job)).hasMessageContaining("would be replaced");
    assertThatThrownBy(() -> MetricsFile.open(folder.resolve("no/job.prom")))
        .hasMessageContaining("cannot write");
  }
}
