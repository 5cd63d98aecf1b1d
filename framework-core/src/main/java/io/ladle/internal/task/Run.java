package io.ladle.internal.task;

import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.FrozenJob;
import io.ladle.internal.plan.JobSecrets;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.PlannedSink;
import io.ladle.internal.plan.PlannedSource;
import io.ladle.internal.plan.RunContext;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.util.List;

/**
 * A planned job, or one of its many tables, as one process sees it. On the local runner the client
 * and all tasks share one.
 *
 * @param job the plan
 * @param setting the configuration and the extensions
 * @param secrets the secret keys
 * @param context what extensions are given
 * @param json the codec for plain data
 */
public record Run(
    FrozenJob job, Setting setting, JobSecrets secrets, RunContext context, PlainJson json) {

  /** The runs of a job's tables, which share all else. */
  public static List<Run> of(
      List<FrozenJob> tables,
      Setting setting,
      JobSecrets secrets,
      Cancellation cancellation,
      PlainJson json) {
    return tables.stream()
        .map(
            job ->
                new Run(
                    job,
                    setting,
                    secrets,
                    new RunContext(job.runId(), job.rejects() != null, cancellation),
                    json))
        .toList();
  }

  public PlannedSource<?, ?> source() throws IOException {
    return new PlannedSource<>(setting.source(job.source().type()), job, secrets, json);
  }

  public PlannedSink<?, ?> sink() throws IOException {
    return new PlannedSink<>(setting.sink(job.sink().type()), job, secrets, json);
  }
}
