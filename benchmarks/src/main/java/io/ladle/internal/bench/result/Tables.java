package io.ladle.internal.bench.result;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A result as Markdown, padded so that it also reads well in a terminal. */
public final class Tables {

  private Tables() {}

  public static String of(Result result, List<Goal> targets) {
    List<List<String>> runs = new ArrayList<>();
    runs.add(
        List.of(
            "Tool",
            "Runs",
            "Seconds",
            "Range",
            "Ratio",
            "CPU s",
            "Server CPU s",
            "Peak MB",
            "Files MB"));
    result.series().forEach(series -> runs.add(row(series, result)));

    List<List<String>> verdicts = new ArrayList<>();
    verdicts.add(List.of("Target", "Measured", "Outcome"));
    targets.stream()
        .flatMap(target -> target.judge(result).stream())
        .forEach(one -> verdicts.add(List.of(one.goal(), one.measured(), one.outcome())));

    StringBuilder text = new StringBuilder();
    text.append("### ").append(result.title()).append("\n\n");
    text.append(table(runs));
    for (Series series : result.series()) {
      if (series.failed()) {
        text.append("\n%s failed: %s\n".formatted(series.label(), series.failure()));
      }
    }
    if (verdicts.size() > 1) {
      text.append('\n').append(table(verdicts));
    }
    return text.toString();
  }

  private static List<String> row(Series series, Result result) {
    if (series.failed()) {
      return List.of(series.label(), "", "failed", "", "", "", "", "", "");
    }
    double files = series.median(Sample::fileBytes);
    return List.of(
        series.label(),
        Integer.toString(series.samples().size()),
        number("%.2f", series.median(Sample::seconds)),
        number("%.2f-", series.min(Sample::seconds)) + number("%.2f", series.max(Sample::seconds)),
        number("%.2fx", series.over(result.baseline().orElseThrow(), Sample::seconds)),
        number("%.1f", series.median(Sample::cpuSeconds)),
        number("%.1f", series.median(Sample::serverCpuSeconds)),
        number("%.0f", series.max(Sample::peakBytes) / 1e6),
        files == 0 ? "" : number("%.1f", files / 1e6));
  }

  private static String table(List<List<String>> rows) {
    List<StringBuilder> lines = rows.stream().map(row -> new StringBuilder("|")).toList();
    StringBuilder rule = new StringBuilder("|");
    for (int column = 0; column < rows.get(0).size(); column++) {
      int width = 0;
      for (List<String> row : rows) {
        width = Math.max(width, row.get(column).length());
      }
      String cell = column == 0 ? " %-" + width + "s |" : " %" + width + "s |";
      for (int row = 0; row < rows.size(); row++) {
        lines.get(row).append(cell.formatted(rows.get(row).get(column)));
      }
      rule.append(' ').append("-".repeat(width)).append(column == 0 ? " |" : ":|");
    }
    lines.get(0).append('\n').append(rule);
    return String.join("\n", lines) + "\n";
  }

  private static String number(String format, double value) {
    return String.format(Locale.ROOT, format, value);
  }
}
