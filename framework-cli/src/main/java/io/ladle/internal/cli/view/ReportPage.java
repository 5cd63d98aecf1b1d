package io.ladle.internal.cli.view;

import com.google.common.html.HtmlEscapers;
import io.ladle.Ladle;
import io.ladle.api.connector.Explanation;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.Verdict;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A run's report as one web page, with no script and nothing to fetch. */
public final class ReportPage {
  private static final String HEAD =
"""
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.1rem; margin-top: 2rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .25rem 1rem .25rem 0; text-align: left; vertical-align: top; border-top: 1px solid #8884 }
th { font-weight: 600; width: 8rem }
td { white-space: pre-wrap }
.chart th { font-weight: 400; width: auto }
.chart thead th { font-weight: 600 }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.bar { width: 28% }
.bar div { height: .9rem; margin-top: .25rem; background: #3b7dd8 }
.time div { background: #d9822b }
.good { color: #1d8a4a }
.bad { color: #d33c3c }
</style>
""";

  private final StringBuilder html = new StringBuilder(HEAD);

  private ReportPage(String name, Instant started, String status, boolean good) {
    add(
        "<title>%1$s: %2$s</title>\n<h1>%1$s: <span class=\"%3$s\">%2$s</span></h1>",
        name, status, good ? "good" : "bad");
    add(
        "<p>Started on %s, with Ladle %s.</p>",
        DateTimeFormatter.ofPattern("uuuu-MM-dd 'at' HH:mm:ss xxx", Locale.ROOT)
            .format(started.atZone(ZoneId.systemDefault())),
        Ladle.version());
  }

  public static String ofFailure(String name, Instant started, String message) {
    ReportPage page = new ReportPage(name, started, "failed", false);
    page.section("Error", List.of(List.of("message", message)));
    return page.html.toString();
  }

  /** The page of a run, with its comparisons if it was verified. */
  public static String of(JobReport report, Instant started, List<Verdict> verdicts) {
    boolean good = verdicts.stream().allMatch(Verdict::equal);
    ReportPage page =
        new ReportPage(report.name(), started, good ? "succeeded" : "the sink differs", good);
    page.section(
        "Totals",
        List.of(
            List.of("read", Words.count(report.rowsRead(), "row")),
            List.of("written", Words.count(report.rowsWritten(), "row")),
            List.of(
                "rejected",
                Words.count(report.rowsRejected(), "row")
                    + report.rejectsFile().map(file -> ", in " + file).orElse("")),
            List.of("skipped", ReportView.skipped(report)),
            List.of("time", Words.time(report.elapsed())),
            List.of("run", report.runId())));
    page.section(
        "Warnings",
        report.warnings().stream().map(warning -> List.of("warning", warning)).toList());
    List<List<String>> compared = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      compared.add(List.of(verdict.name(), VerdictView.summary(verdict)));
      compared.addAll(VerdictView.details(verdict));
    }
    page.section("Verification", compared);
    page.part("Source", report.source());
    page.part("Sink", report.sink());
    page.section(
        "Tables",
        report.tables().stream()
            .map(
                table ->
                    List.of(
                        table.name(),
                        "%s to %s; %s rejected"
                            .formatted(
                                Words.count(table.rowsWritten(), "row"),
                                table.sink().subject(),
                                Words.number(table.rowsRejected()))))
            .toList());
    page.chart(report);
    return page.html.toString();
  }

  private void part(String title, Explanation explanation) {
    List<List<String>> lines =
        new ArrayList<>(List.of(List.of("guarantee", explanation.guarantee())));
    explanation.facts().forEach((topic, fact) -> lines.add(List.of(topic, fact)));
    section(title + ": " + explanation.subject(), lines);
  }

  private void section(String title, List<List<String>> lines) {
    if (!lines.isEmpty()) {
      add("<h2>%s</h2>\n<table>", title);
      lines.forEach(line -> add("<tr><th>%s</th><td>%s</td></tr>", line.get(0), line.get(1)));
      add("</table>");
    }
  }

  private void chart(JobReport report) {
    long mostRows = report.tasks().stream().mapToLong(JobReport.Task::rows).max().orElse(0);
    long mostTime =
        report.tasks().stream().mapToLong(task -> task.elapsed().toMillis()).max().orElse(0);
    add("<h2>Tasks</h2>");
    if (report.tables().isEmpty()) {
      add(
          "<p>The largest has %sx the mean rows.</p>",
          String.format(Locale.ROOT, "%.2f", report.skew()));
    }
    add(
        "<table class=\"chart\">\n<thead><tr><th>task</th><th class=\"number\">rows</th><th></th><th class=\"number\">time</th><th></th></tr></thead>");
    for (JobReport table : report.tables().isEmpty() ? List.of(report) : report.tables()) {
      for (int i = 0; i < table.tasks().size(); i++) {
        JobReport.Task task = table.tasks().get(i);
        add(
            "<tr><th>%s</th><td class=\"number\">%s</td><td class=\"bar\"><div style=\"width: %s\"></div></td><td class=\"number\">%s</td><td class=\"bar time\"><div style=\"width: %s\"></div></td></tr>",
            (report.tables().isEmpty() ? "" : table.name() + " ") + i,
            Words.number(task.rows()),
            share(task.rows(), mostRows),
            Words.time(task.elapsed()),
            share(task.elapsed().toMillis(), mostTime));
      }
    }
    add("</table>");
  }

  private static String share(long part, long most) {
    return String.format(Locale.ROOT, "%.1f%%", 100.0 * part / Math.max(1, most));
  }

  /** Adds a line of markup. Every text reaches the page through here, escaped. */
  private void add(String markup, String... texts) {
    html.append(
            markup.formatted(
                Arrays.stream(texts).map(HtmlEscapers.htmlEscaper()::escape).toArray()))
        .append('\n');
  }
}
