package io.ladle.internal.bench.result;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The results of many cases as one Markdown table, with a row for each. */
public final class Summary {
  private final Set<String> conditions = new LinkedHashSet<>();
  private final List<String> rows = new ArrayList<>();

  public void add(Result result, List<Goal> targets) {
    conditions.add(result.conditions());
    String times = result.series().stream().map(Summary::time).collect(Collectors.joining("<br>"));
    String verdicts =
        targets.stream()
            .flatMap(target -> target.judge(result).stream())
            .map(one -> "%s: %s, %s".formatted(one.goal(), one.measured(), one.outcome()))
            .collect(Collectors.joining("<br>"));
    rows.add("| %s | %s | %s |\n".formatted(result.title(), times, verdicts));
  }

  private static String time(Series series) {
    return series.failed()
        ? series.label() + ": failed"
        : String.format(Locale.ROOT, "%s: %.1f", series.label(), series.median(Sample::seconds));
  }

  @Override
  public String toString() {
    return String.join(" ", conditions)
        + "\n\n| Case | Seconds | Targets |\n| --- | --- | --- |\n"
        + String.join("", rows);
  }
}
