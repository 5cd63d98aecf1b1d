package io.ladle.api.job;

import io.ladle.api.LadleException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How one run ended: with a report, or else with a failure. It holds no secret.
 *
 * @param name the job's name
 * @param started when it began. After a success, the target has all that the source had by then
 * @param elapsed how long it took
 * @param report what it did, if it succeeded
 * @param failure why it did not
 * @param last whether its failure ends the job
 */
public record RunOutcome(
    String name,
    Instant started,
    Duration elapsed,
    Optional<JobReport> report,
    Optional<LadleException> failure,
    boolean last) {

  /** Of a run that has just succeeded. */
  public static RunOutcome of(Instant started, JobReport report) {
    return new RunOutcome(
        report.name(),
        started,
        Duration.between(started, Instant.now()),
        Optional.of(report),
        Optional.empty(),
        false);
  }

  /** Of a run that has just failed. */
  public static RunOutcome of(String name, Instant started, LadleException failure, boolean last) {
    return new RunOutcome(
        name,
        started,
        Duration.between(started, Instant.now()),
        Optional.empty(),
        Optional.of(failure),
        last);
  }
}
