package io.ladle.internal.cli;

import com.google.common.io.MoreFiles;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.PlanReport;
import io.ladle.api.position.StoredPosition;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Copy a table, a query or files in one line, with no job file.",
    footer = {
      "%nFor example:",
      "  ladle copy postgres://etl@localhost/shop orders.parquet --table orders",
      "  ladle copy people.csv mysql://etl@localhost/shop --table people"
    })
final class CopyCommand extends RunningCommand {
  @Parameters(
      index = "0",
      paramLabel = "FROM",
      description =
          "A JDBC URL, a postgres:// or mysql:// URI, a connection's @NAME, a path, or - for a pipe.")
  private String from = "";

  @Parameters(
      index = "1",
      paramLabel = "TO",
      description = "The same. A path with an extension is one file, and any other a folder.")
  private String to = "";

  @Option(
      names = "--save",
      paramLabel = "JOB.json",
      description = "Write the job to this file too, with no password in it.")
  private @Nullable Path save;

  @Mixin private CopyFlags flags = new CopyFlags();
  @Mixin private JobFlags common = new JobFlags();

  @Override
  JobSpec job(Workbench bench, RefreshFlag refresh) {
    Place source = Place.of("FROM", from);
    Place sink = Place.of("TO", to);
    bench.leaveOutputTo(sink.keys());
    advise(bench, false);
    Optional<SavedJob> file = Optional.ofNullable(save).map(SavedJob::new);
    Map<String, Object> job =
        common.laidOver(flags.job(source, sink, () -> bench.ladle().installation().extensions()));
    JobSpec spec = read(bench, job, refresh);
    if (flags.growsUntold() && !refresh.isGiven()) {
      List<String> begun = bench.ladle().state(spec).stream().map(StoredPosition::name).toList();
      if (begun.isEmpty()) {
        requireNewTargets(bench, job, refresh, spec.only());
      } else if (spec.source().options().asMap().containsKey("tables")) {
        List<String> joining =
            bench.ladle().describe(spec).tables().stream()
                .map(PlanReport.TableSummary::name)
                .filter(table -> !begun.contains(table))
                .toList();
        if (!joining.isEmpty()) {
          requireNewTargets(bench, job, refresh, joining);
        }
      }
    }
    if (file.isPresent()) {
      file.get().write(job, bench.terminal());
      advise(bench, true);
    }
    return spec;
  }

  private JobSpec read(Workbench bench, Map<String, Object> job, RefreshFlag refresh) {
    // A position is taken over by a job of the same name, even from another source.
    String own =
        flags.isIncremental()
            ? "copy-%08x".formatted(new Place(from).withoutSecrets().hashCode())
            : "copy";
    String name = save == null ? own : MoreFiles.getNameWithoutExtension(save);
    return bench
        .read(refresh.setUp(bench.reader(common.variables())), job, name)
        .withOnly(common.only());
  }

  /** A table's first incremental run reads all rows, so it must stop where a whole copy would. */
  private void requireNewTargets(
      Workbench bench, Map<String, Object> job, RefreshFlag refresh, List<String> only) {
    Map<String, Object> whole = new LinkedHashMap<>(job);
    for (String part : List.of("source", "sink")) {
      if (job.get(part) instanceof Map<?, ?> given) {
        Map<Object, Object> keys = new LinkedHashMap<>(given);
        keys.remove("incremental");
        keys.replace("mode", "create");
        whole.put(part, keys);
      }
    }
    try {
      bench.ladle().plan(read(bench, whole, refresh).withOnly(only));
    } catch (InvalidJobException refused) {
      if (refused.problems().get(0).path().equals("$.sink.mode")) {
        throw new InvalidJobException(
            "--mode",
            "the target has rows already, and a first incremental run reads all rows; set --mode to upsert or append");
      }
      throw refused;
    }
  }

  private void advise(Workbench bench, boolean saved) {
    Advice commands =
        bench.adviceFor(save == null ? "job.json" : save.toString(), common.variables());
    bench.advise(
        new CopyAdvice(commands, saved, new Place(from), new Place(to), flags.sinkTableFlag()));
  }
}
