package io.ladle.internal.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.Explanation;
import io.ladle.api.job.JobReport;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

final class SkippedRowsTest {

  @Test
  void everyViewShowsThemApartFromTheWrittenRows() {
    Explanation side = new Explanation("t", Map.of(), "", List.of());
    List<JobReport.Task> tasks = List.of(new JobReport.Task(10, 10, 0, Duration.ofSeconds(1), 0));
    JobReport report =
        new JobReport(
            "job",
            "run",
            side,
            side,
            tasks,
            List.of(),
            Optional.empty(),
            Duration.ofSeconds(1),
            List.of(),
            3,
            1,
            OptionalLong.empty());
    StringWriter text = new StringWriter();

    ReportView.print(report, new Terminal(new PrintWriter(text), new PrintWriter(text), false));

    assertThat(text.toString()).contains("job: 7 rows").containsPattern("skipped +3 rows");
    assertThat(ReportView.json(report))
        .containsEntry("rowsWritten", 7L)
        .containsEntry("rowsSkipped", 3L);
    assertThat(ReportPage.of(report, Instant.EPOCH, List.of()))
        .containsSubsequence("written", "7 rows", "skipped", "3 rows");
  }
}
