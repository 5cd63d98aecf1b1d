package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Plans the reading of what a job's sink holds, through the source of the same name. */
public final class ReadBack {
  private ReadBack() {}

  /**
   * The plan for one table's target, with no sink of its own yet.
   *
   * @param held takes what must be held for the plan to stay true
   */
  public static TablePlan plan(
      TablePlan table, boolean many, JobSpec spec, JobScope scope, LeaseGroup held)
      throws IOException {
    Setting setting = scope.setting();
    PlannedPart target = table.writing().sink();
    Source<?, ?> source =
        setting
            .extensions()
            .named(Source.class, target.type())
            .orElseThrow(
                () ->
                    new InvalidJobException(
                        "$.sink.type",
                        "what this sink holds cannot be read back, since there is no source \""
                            + target.type()
                            + "\""));
    Options options =
        keys(
            source,
            new JobSpec.Part(target.type(), scope.secrets().thaw(target)),
            spec,
            many,
            List.of(),
            setting);
    RunContext own = RunContext.start(false, spec.allow(), scope.cancellation());
    PartContext context = new PartContext("$.sink", own, spec, setting, true, OptionalInt.empty());
    // Text with no manifest has no types of its own.
    context.expected = table.sinkSchema().nullable().columns();
    SourcePlan<?, ?> reading = source.plan(options, context);
    held.add(reading.lease());

    PlannedPart part =
        scope
            .secrets()
            .freeze(
                "$.sink",
                new JobSpec.Part(target.type(), options),
                scope.json().write(reading.shared()));
    return new TablePlan(
        own.runId(),
        new TablePlan.Reading(part, reading.schema(), List.of()),
        TablePlan.Writing.plain(target, reading.schema()),
        reading.splits().size(),
        new TablePlan.Rules(null, spec.allow(), table.rules().pace()),
        new TablePlan.Outline(
            table.name(),
            reading.explanation(),
            TablePlan.PlannedSplit.of(reading.splits(), scope.json()),
            table.sink(),
            table.local(),
            null,
            context.estimatedBytes()));
  }

  /**
   * The keys with which a source reads what a sink holds.
   *
   * @param columns the only ones that are wanted, or none for all
   */
  static Options keys(
      Source<?, ?> source,
      JobSpec.Part target,
      JobSpec spec,
      boolean many,
      List<String> columns,
      Setting setting) {
    Options given = target.options();
    if (setting.sink(target.type()) instanceof ReadableSink sink) {
      given = sink.readBack(target.options(), spec.source().options(), many);
      given = columns.isEmpty() ? given : sink.narrow(given, columns);
    }
    Map<String, Object> keys = new LinkedHashMap<>(given.asMap());
    List<Option<?>> known = new ArrayList<>(source.options());
    source.furtherOptions(Options.of(keys)).ifPresent(known::addAll);
    keys.keySet().retainAll(known.stream().map(Option::name).toList());
    return Options.of(keys);
  }
}
