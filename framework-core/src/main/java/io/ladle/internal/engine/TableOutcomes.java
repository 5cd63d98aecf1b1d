package io.ladle.internal.engine;

import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.Explanation;
import io.ladle.api.job.JobReport;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.TablePlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The one report, or the one failure, of a job of many tables. */
final class TableOutcomes {
  private TableOutcomes() {}

  static JobReport report(String name, List<JobReport> tables, Duration elapsed) {
    Map<String, List<String>> warned = new LinkedHashMap<>();
    for (JobReport table : tables) {
      table
          .warnings()
          .forEach(
              text -> warned.computeIfAbsent(text, none -> new ArrayList<>()).add(table.name()));
    }
    return new JobReport(
        name,
        tables.get(0).runId(),
        common(tables.stream().map(JobReport::source).toList(), "table"),
        common(tables.stream().map(JobReport::sink).toList(), "target"),
        tables.stream().flatMap(table -> table.tasks().stream()).toList(),
        warned.entrySet().stream()
            .map(warning -> String.join(", ", warning.getValue()) + ": " + warning.getKey())
            .toList(),
        Optional.empty(),
        elapsed,
        tables,
        tables.stream().mapToLong(JobReport::rowsSkipped).sum(),
        tables.get(0).tries(),
        tables.stream().flatMapToLong(table -> table.rowsDeleted().stream()).reduce(Long::sum));
  }

  /** The facts that hold for all, and each guarantee that holds for any. */
  private static Explanation common(List<Explanation> all, String noun) {
    Map<String, String> facts = new LinkedHashMap<>(all.get(0).facts());
    all.forEach(one -> facts.entrySet().retainAll(one.facts().entrySet()));
    return new Explanation(
        all.size() + " " + noun + (all.size() == 1 ? "" : "s"),
        facts,
        all.stream()
            .map(Explanation::guarantee)
            .distinct()
            .collect(Collectors.joining(" Or, by table: ")),
        List.of());
  }

  /**
   * Says what went wrong, and which tables have changed all the same.
   *
   * @param cause why the MapReduce job failed, if it did
   * @param outcomes for each table, why it did not land whole, if it did not
   * @param landed the tables that did
   */
  static Throwable failure(
      Optional<Throwable> cause,
      List<TablePlan> tables,
      List<Optional<Throwable>> outcomes,
      List<JobReport> landed) {
    List<String> changed = new ArrayList<>(landed.stream().map(JobReport::name).toList());
    long rows = landed.stream().mapToLong(JobReport::rowsWritten).sum();
    List<String> unknown = new ArrayList<>();
    Throwable first = outcomes.stream().flatMap(Optional::stream).findFirst().orElseThrow();
    for (int i = 0; i < tables.size(); i++) {
      Throwable outcome = outcomes.get(i).orElse(null);
      String name = tables.get(i).name();
      if (outcome instanceof UnknownOutcomeException) {
        unknown.add(name);
      } else if (outcome instanceof PartialLoadException partial && !partial.tasks().isEmpty()) {
        int all = tables.get(i).splits().size();
        changed.add(
            partial.tasks().size() == all
                ? name
                : "%s (tasks %s of %s)".formatted(name, partial.tasks(), all));
        rows += partial.rows();
      }
    }
    Throwable reason =
        first instanceof PartialLoadException || first instanceof UnknownOutcomeException
            ? cause.orElse(first)
            : first;
    String message =
        Failures.describe(reason)
            + (changed.isEmpty()
                ? ""
                : "\nThese tables landed, and stay: " + String.join(", ", changed) + ".");
    if (!unknown.isEmpty()) {
      return new UnknownOutcomeException(
          message
              + "\nIt is not known whether these landed: "
              + String.join(", ", unknown)
              + ". Look before you run the job again.",
          reason);
    }
    return changed.isEmpty()
        ? new LadleException(message + "\nNo table was changed.", reason)
        : new PartialLoadException(
            message + " The others are as they were.", List.of(), rows, reason);
  }

  /** The failure of a job whose rows have all landed. */
  static Throwable unfinished(String undone, Optional<Throwable> failure, List<JobReport> landed) {
    Throwable cause = failure.orElseGet(() -> new LadleException("the sink has not finished"));
    return new PartialLoadException(
        Failures.describe(cause) + "\nAll rows have landed, and stay, but " + undone + ".",
        List.of(),
        landed.stream().mapToLong(JobReport::rowsWritten).sum(),
        cause);
  }
}
