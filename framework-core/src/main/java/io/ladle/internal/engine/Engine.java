package io.ladle.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.ladle.api.Pluggable;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.folder.FolderDdl;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Preview;
import io.ladle.api.job.Progress;
import io.ladle.api.job.Verdict;
import io.ladle.internal.builtin.BuiltIns;
import io.ladle.internal.kerberos.Login;
import io.ladle.internal.kerberos.LoginCheck;
import io.ladle.internal.kerberos.LoginKeeper;
import io.ladle.internal.message.Failures;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.JobPlanner;
import io.ladle.internal.plan.JobPlanner.Purpose;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.JobSecrets;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plan.Parallelism;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.plugin.Plugins;
import io.ladle.internal.runner.DelegationTokens;
import io.ladle.internal.runner.LocalRunner;
import io.ladle.internal.s3.S3Schemes;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.JobKeys;
import io.ladle.internal.spec.JobParser;
import io.ladle.internal.spec.Setting;
import io.ladle.internal.spec.Variables;
import io.ladle.internal.task.RetryPolicy;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.mapred.JobConf;

/**
 * Runs jobs. It holds no state of any one, so many may run at once. Every failure is a {@link
 * LadleException} with no secret in it.
 */
public final class Engine {

  private final Configuration hadoop;
  private final Extensions plugins;

  public Engine(Configuration hadoop, Plugins plugins) {
    this(hadoop, plugins.extensions());
  }

  public Engine(Configuration hadoop, Extensions plugins) {
    // A JobConf adds mapred-site.xml, which says whether there is a cluster.
    this.hadoop = new JobConf(hadoop);
    this.hadoop.size();
    this.plugins = plugins;
  }

  /** The configuration and the extensions of a job with the given Hadoop properties. */
  public Setting setting(Map<String, String> properties) {
    Configuration laid = new Configuration(hadoop);
    properties.forEach(laid::set);
    S3Schemes.register(laid);
    if (Parallelism.of(laid).local()) {
      LocalRunner.usePlainFiles(laid);
    }
    return new Setting(laid, BuiltIns.around(laid, plugins));
  }

  /** A parser for one job. */
  public JobParser parser(Variables variables) {
    return new JobParser(this::setting, variables);
  }

  /** Checks a job whose only variables come from the environment. */
  public JobSpec parse(String json) {
    return parser(Variables.of(Map.of())).parse(JobJson.read(json.getBytes(UTF_8)), "job");
  }

  /** What to remove from anything that is logged while a job runs. */
  public Secrets secrets(JobSpec spec) {
    return JobSecrets.of(spec, setting(spec.hadoop())).redaction();
  }

  /** Plans a job of one table, and moves nothing. */
  public TablePlan plan(JobSpec spec) {
    return plan(spec, new Cancellation()).tables().get(0);
  }

  /** Plans any job, and moves nothing. The plan's lease has been let go. */
  public JobPlan plan(JobSpec spec, Cancellation cancellation) {
    return withPlan(
        spec, OptionalInt.empty(), Purpose.SHOW, cancellation, (scope, planned, state) -> planned);
  }

  /** Plans what a job would give its sink, and does not ask the sink whether it could take that. */
  public JobPlan describe(JobSpec spec, Cancellation cancellation) {
    return withPlan(
        spec, OptionalInt.of(0), Purpose.READ, cancellation, (scope, planned, state) -> planned);
  }

  /** Shows the first rows of some tables to checks, which are given by the tables' names. */
  public JobPlan sample(
      JobSpec spec, Map<String, FolderDdl.ValueCheck> checks, Cancellation cancellation) {
    return withPlan(
        spec,
        OptionalInt.of(SampleCheck.ROWS),
        Purpose.READ,
        cancellation,
        (scope, planned, state) -> {
          for (Run run : scope.runs(planned.tables())) {
            FolderDdl.ValueCheck check = checks.get(run.plan().name());
            if (check != null) {
              SampleCheck.run(run, check);
            }
          }
          return planned;
        });
  }

  /** Reads the first rows as the sink would get them. */
  public Preview preview(JobSpec spec, int rows, Cancellation cancellation) {
    JobSpec unpaced =
        new JobSpec(
            spec.name(),
            spec.source(),
            spec.transforms(),
            spec.sink(),
            spec.tasks(),
            spec.rejects(),
            new JobSpec.Limits(OptionalInt.empty(), OptionalInt.empty()),
            spec.state(),
            spec.hadoop(),
            spec.allow(),
            spec.retries(),
            spec.each(),
            spec.only(),
            spec.fullRefresh());
    return withPlan(
        unpaced,
        OptionalInt.of(rows),
        Purpose.SHOW,
        cancellation,
        (scope, planned, state) ->
            PreviewReader.read(scope.runs(planned.tables()).get(0), planned, rows));
  }

  /** Removes what dead runs left at a job's sink, and says what it found. */
  public List<String> cleanup(JobSpec spec) {
    try {
      Setting setting = setting(spec.hadoop());
      JobPlanner planner = new JobPlanner(spec, new JobScope(spec, setting, new Cancellation()));
      Set<String> found = new LinkedHashSet<>();
      for (JobSpec table : planner.tables()) {
        found.addAll(setting.sink(spec.sink().type()).cleanup(table.sink().options()));
      }
      return List.copyOf(found);
    } catch (IOException | RuntimeException failed) {
      throw Failures.forUser(failed, secrets(spec));
    }
  }

  public JobReport run(JobSpec spec) {
    return run(spec, progress -> {}, new Cancellation());
  }

  /**
   * Runs a job to its end.
   *
   * @param listener told of the progress a few times a second, on the calling thread
   * @param cancellation stops the job from another thread, as interrupting the caller also does
   */
  public JobReport run(JobSpec spec, Consumer<Progress> listener, Cancellation cancellation) {
    return run(spec, listener, cancellation, (report, scope, planned) -> report);
  }

  /** What follows a run that has landed, while its plan still holds. */
  @FunctionalInterface
  private interface Sequel<T> {
    T after(JobReport report, JobScope scope, JobPlan planned) throws IOException;
  }

  /** All runs share one setting, so a connector remembers that its server has answered. */
  private <T> T run(
      JobSpec spec, Consumer<Progress> listener, Cancellation cancellation, Sequel<T> sequel) {
    long started = System.nanoTime();
    Setting setting = setting(spec.hadoop());
    // On a cluster, YARN tries again.
    RetryPolicy policy =
        Parallelism.of(setting.hadoop()).local()
            ? new RetryPolicy(
                spec.retries(),
                JobKeys.firstPause(setting.hadoop()),
                JobSecrets.of(spec, setting).redaction())
            : RetryPolicy.none();
    RepeatedRun job = new RepeatedRun(policy, listener, started);
    return job.run(
        cancellation,
        own ->
            withPlan(
                spec,
                setting,
                OptionalInt.empty(),
                Purpose.RUN,
                own,
                (scope, planned, state) ->
                    sequel.after(new JobRun(scope, planned, state, job).run(), scope, planned)));
  }

  /**
   * Compares a job's source, all of it even if the job is incremental, with what its sink holds.
   */
  public List<Verdict> verify(JobSpec job, Consumer<Progress> listener, Cancellation cancellation) {
    Setting setting = setting(job.hadoop());
    UnaryOperator<JobSpec.Parts> whole =
        parts ->
            setting
                .incremental(parts.source())
                .map(source -> parts.withSource(source.whole(parts.source().options())))
                .orElse(parts);
    JobSpec spec =
        job.withFullRefresh(false)
            .withParts(whole.apply(job.parts()), Maps.transformValues(job.each(), whole::apply));
    return withPlan(
        spec,
        OptionalInt.empty(),
        Purpose.READ,
        cancellation,
        (scope, planned, state) -> new Verification(spec, scope, planned, listener).run());
  }

  /**
   * Runs a job, and then compares the rows of the same splits and snapshot with what its sink
   * holds. An incremental run's splits are only a part, so its source is read afresh.
   *
   * @param done told of the run before the comparison starts
   */
  public List<Verdict> runAndVerify(
      JobSpec spec,
      Consumer<Progress> listener,
      Consumer<JobReport> done,
      Cancellation cancellation) {
    if (setting(spec.hadoop()).incremental(spec).isPresent()) {
      done.accept(run(spec, listener, cancellation));
      return verify(spec, listener, cancellation);
    }
    return run(
        spec,
        listener,
        cancellation,
        (report, scope, planned) -> {
          done.accept(report);
          return new Verification(spec, scope, planned, listener).run();
        });
  }

  @FunctionalInterface
  private interface Work<T> {
    T on(JobScope scope, JobPlan planned, Optional<StateFolder> state) throws IOException;
  }

  private <T> T withPlan(
      JobSpec spec,
      OptionalInt rowLimit,
      Purpose purpose,
      Cancellation cancellation,
      Work<T> work) {
    return withPlan(spec, setting(spec.hadoop()), rowLimit, purpose, cancellation, work);
  }

  private static <T> T withPlan(
      JobSpec job,
      Setting setting,
      OptionalInt rowLimit,
      Purpose purpose,
      Cancellation cancellation,
      Work<T> work) {
    JobScope scope = new JobScope(job, setting, cancellation);
    try {
      JobSpec spec = job.fullRefresh() ? FullRefresh.of(job, setting) : job;
      JobPositions positions = new JobPositions(spec, scope);
      JobPlan planned;
      try {
        logIn(spec, setting, purpose);
        if (purpose == Purpose.RUN) {
          positions.recover();
        }
        planned =
            new JobPlanner(spec, scope).startingFrom(positions::lookup).plan(purpose, rowLimit);
      } catch (IOException | RuntimeException failed) {
        throw scope.explain(failed);
      }
      Lease login = Lease.NONE;
      try {
        if (Login.isWanted(setting.hadoop())) {
          login = LoginKeeper.start(DelegationTokens.forClient(spec, scope, planned));
        }
        return work.on(scope, planned, positions.folder());
      } finally {
        Leases.release(login);
        Leases.release(planned);
      }
    } catch (IOException | RuntimeException | FSError | OutOfMemoryError | LinkageError failed) {
      throw Failures.forUser(failed, scope.secrets().redaction());
    }
  }

  /** Makes sure of a Kerberos ticket, if the job is known to need one. */
  private static void logIn(JobSpec spec, Setting setting, Purpose purpose) throws IOException {
    if (needsTicket(setting.source(spec.source().type()), spec.source())
        || needsTicket(setting.sink(spec.sink().type()), spec.sink())) {
      LoginCheck.require();
    } else if (Login.isWanted(setting.hadoop())) {
      if (purpose == Purpose.RUN && !Parallelism.of(setting.hadoop()).local()) {
        LoginCheck.require();
      } else {
        LoginCheck.refresh();
      }
    }
  }

  private static boolean needsTicket(Pluggable connector, JobSpec.Part part) throws IOException {
    return connector instanceof TokenIssuer issuer
        && issuer.tokenService(part.options()).isPresent();
  }
}
