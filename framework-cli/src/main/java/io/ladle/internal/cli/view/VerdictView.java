package io.ladle.internal.cli.view;

import com.google.common.collect.ImmutableMap;
import io.ladle.api.option.Option;
import io.ladle.internal.verify.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How copies compare with their sources. */
public final class VerdictView {
  private VerdictView() {}

  public static void print(List<Verdict> verdicts, Terminal terminal) {
    for (Verdict verdict : verdicts) {
      terminal.out().println(Words.line(verdict.name() + ": " + summary(verdict)));
      TextTable details = new TextTable();
      for (List<String> line : details(verdict)) {
        details.add(line);
      }
      details.print(terminal.out(), "  ");
    }
  }

  static String summary(Verdict verdict) {
    return verdict.equal()
        ? "the sink equals the source, in " + Words.count(verdict.sinkRows(), "row")
        : "the sink differs; it has %s, and the source %s"
            .formatted(Words.count(verdict.sinkRows(), "row"), Words.number(verdict.sourceRows()));
  }

  /** Pairs of a topic and a text. */
  static List<List<String>> details(Verdict verdict) {
    List<List<String>> lines = new ArrayList<>();
    if (!verdict.columns().isEmpty()) {
      lines.add(List.of("columns", String.join(", ", verdict.columns())));
    }
    verdict
        .samples()
        .forEach(
            sample ->
                lines.add(
                    List.of(
                        Option.spelling(sample.fault()), sample.row() + ": " + sample.detail())));
    verdict.notes().forEach(note -> lines.add(List.of("note", note)));
    return lines;
  }

  public static Map<String, Object> json(List<Verdict> verdicts) {
    return ImmutableMap.of(
        "status",
        verdicts.stream().allMatch(Verdict::equal) ? "equal" : "different",
        "sourceRows",
        verdicts.stream().mapToLong(Verdict::sourceRows).sum(),
        "sinkRows",
        verdicts.stream().mapToLong(Verdict::sinkRows).sum(),
        "tables",
        verdicts.stream().map(VerdictView::json).toList());
  }

  private static Map<String, Object> json(Verdict verdict) {
    return ImmutableMap.of(
        "name",
        verdict.name(),
        "equal",
        verdict.equal(),
        "sourceRows",
        verdict.sourceRows(),
        "sinkRows",
        verdict.sinkRows(),
        "columns",
        verdict.columns(),
        "samples",
        verdict.samples().stream()
            .map(
                sample ->
                    ImmutableMap.of(
                        "fault",
                        Option.spelling(sample.fault()),
                        "row",
                        sample.row(),
                        "detail",
                        sample.detail()))
            .toList(),
        "notes",
        verdict.notes());
  }
}
