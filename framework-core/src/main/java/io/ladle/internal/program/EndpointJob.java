package io.ladle.internal.program;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.Problem;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.mapreduce.Host;
import io.ladle.internal.message.Failures;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.JobPlanner;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.JobSecrets;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.runner.DelegationTokens;
import io.ladle.internal.spec.JobParser;
import io.ladle.internal.spec.Literals;
import io.ladle.internal.spec.Setting;
import io.ladle.internal.spec.Variables;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.security.UserGroupInformation;

/** The engine's job for one side of a program's, with a stand-in for the program at the other. */
final class EndpointJob {

  final JobProperties properties;
  final JobSession session;
  final Setting setting;
  final PlainJson json = new PlainJson();
  private final Endpoint side;
  private Secrets secrets = Secrets.NONE;

  EndpointJob(Endpoint side, JobContext job, JobSession session) throws IOException {
    this.side = side;
    this.session = session;
    // The application master's contexts lack the job's credentials, and its user has them.
    properties =
        new JobProperties(
            job.getConfiguration(),
            List.of(
                job.getCredentials(),
                session.credentials,
                UserGroupInformation.getCurrentUser().getCredentials()));
    Configuration hadoop = job.getConfiguration();
    ProgramStandIn program = new ProgramStandIn(expected -> side.columns(hadoop, expected));
    Extensions extensions = session.plugins.extensions().with(List.of(program));
    setting = new Engine(hadoop, extensions.sharing(session.connectors)).setting(Map.of());
  }

  /** The side's keys, not yet checked. */
  Map<String, Object> keys() {
    return side.overlaid(properties, setting);
  }

  /** Checks a job whose side has some keys. */
  JobSpec parse(Map<String, Object> keys, Optional<String> tasks) {
    return parse(parser(), keys, tasks);
  }

  private JobParser parser() {
    return new JobParser(none -> setting, Variables.of(Map.of()));
  }

  private JobSpec parse(JobParser parser, Map<String, Object> keys, Optional<String> tasks) {
    Map<String, String> program = Map.of("type", ProgramStandIn.NAME);
    Map<String, Object> job = new HashMap<>(Map.of("source", program, "sink", program));
    job.put(side.key, keys);
    tasks.ifPresent(count -> job.put("tasks", count));
    JobSpec spec = parser.parse(Literals.escape(job), "job");
    secrets = parser.secrets();
    return spec;
  }

  /** Plans a job, whose lease the caller must close. */
  JobPlan plan(JobSpec spec, OptionalInt rowLimit) throws IOException {
    return new JobPlanner(spec, scope(spec)).plan(JobPlanner.Purpose.SHOW, rowLimit);
  }

  private JobScope scope(JobSpec spec) {
    return new JobScope(setting, JobSecrets.of(spec, setting), session.cancellation, json);
  }

  /** A planned job, with the secrets that are among the side's keys. */
  Run thaw(TablePlan plan) {
    JobSpec spec = parse(parser().withoutChecks(), keys(), Optional.empty());
    return new Run(plan, scope(spec), true);
  }

  /**
   * Readies the job for submission: its secrets leave the configuration, and it gets the tokens of
   * the side's servers.
   */
  void secure(TablePlan plan) throws IOException {
    DelegationTokens.forContainers(
        thaw(plan), properties.credentials().get(0), properties.hadoop());
    side.hideSecrets(properties, setting);
  }

  /** Runs a step of submitting. It fails with one of the API's exceptions, free of secrets. */
  <T> T onClient(Host.Step<T> step) {
    try {
      return step.run();
    } catch (IOException | RuntimeException | LinkageError failed) {
      throw forUser(failed);
    }
  }

  /** Runs a step of a task or of the committer, where Hadoop expects only one kind of failure. */
  <T> T inWorker(Host.Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (IOException | RuntimeException | Error failed) {
      throw forHadoop(failed);
    }
  }

  IOException forHadoop(Throwable failed) {
    LadleException safe = forUser(failed);
    return new IOException(safe.getMessage(), safe.getCause());
  }

  /** A fault in a key is named by the property that sets it. */
  private LadleException forUser(Throwable failed) {
    LadleException safe = Failures.forUser(failed, secrets);
    return safe instanceof InvalidJobException invalid
        ? new InvalidJobException(
            invalid.problems().stream()
                .map(fault -> new Problem(fault.path().replace("$.", "ladle."), fault.message()))
                .toList())
        : safe;
  }
}
