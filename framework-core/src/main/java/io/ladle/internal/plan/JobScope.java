package io.ladle.internal.plan;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.message.Failures;
import io.ladle.internal.spec.Setting;
import java.util.List;

/**
 * What the planning and the runs of all a job's tables share in one process.
 *
 * @param setting the configuration and the extensions
 * @param secrets the secret keys
 * @param cancellation what stops them
 * @param json the codec for plain data
 */
public record JobScope(
    Setting setting, JobSecrets secrets, Cancellation cancellation, PlainJson json) {

  public JobScope(JobSpec spec, Setting setting, Cancellation cancellation) {
    this(setting, JobSecrets.of(spec, setting), cancellation, new PlainJson());
  }

  /** The runs of some planned tables. */
  public List<Run> runs(List<TablePlan> tables) {
    return tables.stream().map(plan -> new Run(plan, this, false)).toList();
  }

  /** What the user reads of a failure, or of the stop from which it follows. */
  public LadleException explain(Throwable failure) {
    return Failures.forUser(cancellation.reason().orElse(failure), secrets.redaction());
  }
}
