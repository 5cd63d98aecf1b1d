package io.ladle.internal.cli.view;

import io.ladle.api.job.JobReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The result of a run. */
public final class ReportView {

  private ReportView() {}

  static String headline(JobReport report) {
    return Words.line(
        "%s: %s from %s to %s in %s"
            .formatted(
                report.name(),
                Words.count(report.rowsWritten(), "row"),
                report.source().subject(),
                report.sink().subject(),
                Words.time(report.elapsed())));
  }

  public static void print(JobReport report, Terminal terminal) {
    terminal.out().println(headline(report));
    TextTable facts = new TextTable();
    if (report.rowsRead() != report.rowsWritten()) {
      facts.add("read", Words.count(report.rowsRead(), "row"));
    }
    if (report.rowsRejected() > 0) {
      facts.add(
          "rejected",
          Words.count(report.rowsRejected(), "row")
              + report.rejectsFile().map(file -> ", in " + file).orElse(""));
    }
    if (report.rowsSkipped() > 0) {
      facts.add("skipped", skipped(report));
    }
    if (report.rowsDeleted().orElse(0) > 0) {
      facts.add("deleted", Words.count(report.rowsDeleted().getAsLong(), "row"));
    }
    int tasks = report.tasks().size();
    facts.add(
        "tasks",
        tasks == 1 || !report.tables().isEmpty()
            ? String.valueOf(tasks)
            : String.format(
                Locale.ROOT, "%d; the largest has %.2fx the mean rows", tasks, report.skew()));
    if (report.tries() > 1) {
      facts.add("tries", String.valueOf(report.tries()));
    }
    facts.add("source", report.source().guarantee());
    facts.add("sink", report.sink().guarantee());
    facts.print(terminal.out(), "  ");
    if (!report.tables().isEmpty()) {
      terminal.out().println();
      lines(report.tables()).print(terminal.out(), "  ");
    }
    terminal.warn(report.warnings());
  }

  /** The rows that changed nothing in the target, and how that comes about. */
  static String skipped(JobReport report) {
    return Words.count(report.rowsSkipped(), "row")
        + (report.rowsSkipped() == 0
            ? ""
            : ", unchanged, dropped by a trigger or with no row to update");
  }

  private static TextTable lines(List<JobReport> tables) {
    TextTable lines = new TextTable();
    for (JobReport table : tables) {
      lines.add(
          table.name(),
          Words.count(table.rowsWritten(), "row")
              + (table.rowsSkipped() == 0
                  ? ""
                  : ", " + Words.number(table.rowsSkipped()) + " skipped")
              + (table.rowsDeleted().orElse(0) == 0
                  ? ""
                  : ", " + Words.number(table.rowsDeleted().getAsLong()) + " deleted"),
          "-> " + table.sink().subject(),
          table
              .rejectsFile()
              .map(file -> table.rowsRejected() + " rejected, in " + file)
              .orElse(""));
    }
    return lines;
  }

  public static Map<String, Object> json(JobReport report) {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("status", "succeeded");
    document.put("name", report.name());
    document.put("runId", report.runId());
    document.put("rowsRead", report.rowsRead());
    document.put("rowsWritten", report.rowsWritten());
    document.put("rowsRejected", report.rowsRejected());
    document.put("rowsSkipped", report.rowsSkipped());
    report.rowsDeleted().ifPresent(rows -> document.put("rowsDeleted", rows));
    report.rejectsFile().ifPresent(file -> document.put("rejectsFile", file));
    document.put("seconds", seconds(report.elapsed()));
    document.put("tries", report.tries());
    document.put("skew", report.skew());
    document.put("tasks", report.tasks().stream().map(ReportView::json).toList());
    document.put("source", PlanView.json(report.source()));
    document.put("sink", PlanView.json(report.sink()));
    if (!report.tables().isEmpty()) {
      document.put("tables", report.tables().stream().map(ReportView::json).toList());
    }
    document.put("warnings", report.warnings());
    return document;
  }

  private static Map<String, Object> json(JobReport.Task task) {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("rows", task.rows());
    document.put("rowsWritten", task.rowsWritten());
    document.put("rowsRejected", task.rowsRejected());
    document.put("rowsSkipped", task.rowsSkipped());
    document.put("seconds", seconds(task.elapsed()));
    return document;
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1000.0;
  }
}
