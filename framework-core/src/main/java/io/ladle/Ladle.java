package io.ladle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.connector.Sink;
import io.ladle.api.folder.FolderDdl;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.PlanReport;
import io.ladle.api.job.Preview;
import io.ladle.api.job.Progress;
import io.ladle.api.job.Redactor;
import io.ladle.api.job.RunOutcome;
import io.ladle.api.job.Verdict;
import io.ladle.api.job.VerifiedRun;
import io.ladle.api.position.StoredPosition;
import io.ladle.api.table.ListedTable;
import io.ladle.api.table.TableLister;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.engine.Schedule;
import io.ladle.internal.engine.StoredPositions;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plugin.Plugins;
import io.ladle.internal.plugin.Version;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Literals;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs from a Java program.
 *
 * <pre>{@code
 * Database shop = Database.at("jdbc:postgresql://localhost/shop").user("etl").password(secret);
 * try (Ladle ladle = Ladle.open()) {
 *   JobSpec job = ladle.job(From.table(shop, "orders"), To.files("warehouse/orders")).build();
 *   JobReport report = ladle.run(job);
 * }
 * }</pre>
 *
 * <p>It is safe for threads, and any number of jobs may run on one at once. It never exits the JVM,
 * sets up no logging, and shares nothing with another instance. No exception or report holds a
 * secret.
 */
public final class Ladle implements AutoCloseable {

  private final Plugins plugins;
  private final Engine engine;
  private final List<BackgroundCall<?>> started = new ArrayList<>();
  private boolean stopped;
  private boolean closed;

  private Ladle(Configuration hadoop, Plugins plugins) {
    this.plugins = plugins;
    engine = new Engine(hadoop, plugins);
  }

  /**
   * Opens one with the Hadoop configuration on the class path. With none, jobs run in this process.
   *
   * @see #open(Configuration, Path...)
   */
  public static Ladle open(Path... pluginFolders) {
    return open(new Configuration(), pluginFolders);
  }

  /**
   * Opens one that runs jobs where a Hadoop configuration says.
   *
   * @param hadoop the configuration, which is copied. Its class loader is searched for dialects and
   *     other extensions
   * @param pluginFolders folders of plugin jars, which come before the class path
   * @throws LadleException if a folder cannot be read
   */
  public static Ladle open(Configuration hadoop, Path... pluginFolders) {
    return open(hadoop, Plugins.ofProgram(List.of(pluginFolders), hadoop.getClassLoader()));
  }

  private static Ladle open(Configuration hadoop, Plugins plugins) {
    try {
      return new Ladle(hadoop, plugins);
    } catch (RuntimeException unreadable) {
      plugins.close();
      throw unreadable;
    }
  }

  /**
   * Opens one that does not search the class path for extensions, as the command line does.
   *
   * @param pluginFolders folders of plugin jars, of which an earlier one comes first
   * @throws IOException if a folder cannot be read
   */
  public static Ladle openWithOnly(Configuration hadoop, List<Path> pluginFolders)
      throws IOException {
    return open(hadoop, new Plugins(pluginFolders));
  }

  /** Ladle's version, such as {@code 0.2.0}. */
  public static String version() {
    return Version.current();
  }

  /** Knows no job's secrets, and still masks what looks like a password in a URL. */
  public static Redactor redactor() {
    return Secrets.NONE;
  }

  /** The extensions and plugins that jobs can use. */
  public Installation installation() {
    checkOpen();
    return new Installation(plugins, engine.setting(Map.of()).extensions());
  }

  /** Starts to build a job. */
  public JobBuilder job(From source, To sink) {
    return new JobBuilder(source, sink, keys -> parse(keys, Map.of()));
  }

  /**
   * Checks the text of a job file.
   *
   * @param variables the values of {@code ${NAME}}
   * @throws InvalidJobException with every fault
   */
  public JobSpec parse(String json, Map<String, String> variables) {
    return parse(JobJson.read(json.getBytes(UTF_8)), variables);
  }

  private JobSpec parse(Map<String, Object> keys, Map<String, String> variables) {
    return reader(variables).job(keys, "job");
  }

  /**
   * A reader of job files, for a program that needs more than {@link #parse}.
   *
   * @param variables the values of {@code ${NAME}}
   */
  public JobReader reader(Map<String, String> variables) {
    checkOpen();
    return new JobReader(engine, variables);
  }

  /** Runs a job to its end. It fails, and takes an interrupt, as {@link RunningJob#await} does. */
  public JobReport run(JobSpec job) {
    return start(job, progress -> {}).await();
  }

  /**
   * Starts a job, and returns at once.
   *
   * @param job a job that was built or parsed; it may be run any number of times
   * @param listener told of the progress a few times a second, on the job's own thread. It should
   *     be quick, and an exception from it stops the job
   * @throws IllegalStateException if this has been closed
   */
  public RunningJob start(JobSpec job, Consumer<Progress> listener) {
    return new RunningJob(begin(job.name(), stop -> engine.run(job, listener, stop)));
  }

  /**
   * Starts to run a job again and again, and returns at once. It rides out a server that is away,
   * and ends when it is cancelled or at a failure that will not pass. {@link RunningJob#await} then
   * tells of the last run that ended by itself. A full refresh holds until its first success.
   *
   * @param interval from the start of one run to that of the next; runs never overlap
   * @param outcomes told of each run, on the job's own thread; an exception from it stops the job
   */
  public RunningJob repeat(JobSpec job, Duration interval, Consumer<RunOutcome> outcomes) {
    return repeat(job, interval, outcomes, progress -> {});
  }

  /** Repeats a job, and tells a listener of each run's progress as {@link #start} does. */
  public RunningJob repeat(
      JobSpec job, Duration interval, Consumer<RunOutcome> outcomes, Consumer<Progress> listener) {
    Preconditions.checkArgument(
        interval.toMillis() > 0, "the interval is not positive: %s", interval);
    Schedule schedule =
        new Schedule((spec, stop) -> engine.run(spec, listener, stop), interval, outcomes);
    return new RunningJob(begin(job.name(), stop -> schedule.run(job, stop)));
  }

  /** Says what a job would do, and moves nothing. */
  public PlanReport plan(JobSpec job) {
    return PlanReports.of(begin(job.name(), stop -> engine.plan(job, stop)).await());
  }

  /** Says what a job would give its sink, and does not ask the sink whether it could take that. */
  public PlanReport describe(JobSpec job) {
    return PlanReports.of(begin(job.name(), stop -> engine.describe(job, stop)).await());
  }

  /**
   * For a job that writes files: the statements that make a table of each of its folders.
   *
   * @param sink the name of the sink whose engine is to read them, such as {@code hive}
   */
  public List<String> ddl(JobSpec job, String sink) throws IOException {
    if (!(engine.setting(job.hadoop()).extensions().named(Sink.class, sink).orElse(null)
        instanceof FolderDdl language)) {
      throw new InvalidJobException("--ddl", "expected hive, whose plugin must be installed");
    }
    if (!job.sink().type().equals("file")) {
      throw new InvalidJobException("--ddl", "is for a job that writes files");
    }
    List<String> statements = new ArrayList<>();
    Map<String, FolderDdl.ValueCheck> checks = new HashMap<>();
    for (PlanReport.TableSummary table : describe(job).tables()) {
      statements.add(language.ddl(table));
      language.valueCheck(table).ifPresent(check -> checks.put(table.name(), check));
    }
    if (!checks.isEmpty()) {
      begin(job.name(), stop -> engine.sample(job, checks, stop)).await();
    }
    return statements;
  }

  /** Reads up to so many rows as the sink would get them. With 0, it gives only their columns. */
  public Preview preview(JobSpec job, int rows) {
    Preconditions.checkArgument(rows >= 0, "rows is negative: %s", rows);
    return begin(job.name(), stop -> engine.preview(job, rows, stop)).await();
  }

  /**
   * Compares a job's source, all of it even if the job is incremental, with what its sink holds.
   *
   * @return a verdict for each table
   */
  public List<Verdict> verify(JobSpec job) {
    return verify(job, progress -> {});
  }

  /** Verifies a job, and tells a listener of the progress as {@link #start} does. */
  public List<Verdict> verify(JobSpec job, Consumer<Progress> listener) {
    return begin(job.name(), stop -> engine.verify(job, listener, stop)).await();
  }

  /**
   * Runs a job, and then compares its sink with its source on the run's own snapshot. The source of
   * an incremental job is read afresh.
   *
   * @throws PartialLoadException also if all rows landed, but could not be compared
   */
  public VerifiedRun runAndVerify(JobSpec job, Consumer<Progress> listener) {
    CompletableFuture<JobReport> run = new CompletableFuture<>();
    BackgroundCall<List<Verdict>> call =
        begin(job.name(), stop -> engine.runAndVerify(job, listener, run::complete, stop));
    try {
      List<Verdict> verdicts = call.await();
      return new VerifiedRun(
          run.join(), verdicts.stream().map(verdict -> verdict.after(run.join())).toList());
    } catch (LadleException failure) {
      throw run.isDone()
          ? new PartialLoadException(
              "all rows landed, and stay, but they could not be verified: " + failure.getMessage(),
              List.of(),
              run.join().rowsWritten(),
              failure)
          : failure;
    }
  }

  /**
   * The positions that an incremental job has stored.
   *
   * @throws InvalidJobException if the job is not incremental
   */
  public List<StoredPosition> state(JobSpec job) {
    return call(job.name(), engine.secrets(job), () -> new StoredPositions(engine, job).read());
  }

  /**
   * Makes an incremental job's next run read the rows above a value.
   *
   * @param table of a job of many tables, the one to change; else null
   */
  public void setState(JobSpec job, @Nullable String table, String value) {
    if (value.isBlank()) {
      throw new IllegalArgumentException("the value is empty; to start over, call resetState");
    }
    changeState(job, table, Optional.of(value));
  }

  /**
   * Makes an incremental job's next run read all rows.
   *
   * @param table of a job of many tables, the one to change; or null for all
   */
  public void resetState(JobSpec job, @Nullable String table) {
    changeState(job, table, Optional.empty());
  }

  private void changeState(JobSpec job, @Nullable String table, Optional<String> value) {
    call(
        job.name(),
        engine.secrets(job),
        () -> {
          new StoredPositions(engine, job).set(value, Optional.ofNullable(table));
          return job;
        });
  }

  /** Removes what dead runs left at a job's sink, and says what it found. Live runs keep theirs. */
  public List<String> cleanup(JobSpec job) {
    return begin(job.name(), stop -> engine.cleanup(job)).await();
  }

  /** The tables and views of a database that its account can see, by name. */
  public List<ListedTable> tables(Database database) {
    Map<String, Object> keys = Literals.escape(database.keys().asMap());
    return tables(reader(Map.of()).connection("jdbc", keys, Map.of()));
  }

  /**
   * The tables that a source could read, by name.
   *
   * @param source a job's source, or what {@link JobReader#connection} gave
   * @throws InvalidJobException if it is no {@link TableLister}
   */
  public List<ListedTable> tables(JobSpec.Part source) {
    TableLister lister = JobReader.lister(engine, source.type());
    Secrets secrets = Secrets.NONE.withKeys(lister.connectionOptions(), source.options().asMap());
    return call("tables", secrets, () -> lister.listTables(source.options()));
  }

  /** Waits for work that cannot be cancelled, and keeps the secrets out of its failure. */
  private <T> T call(String name, Redactor secrets, Callable<T> work) {
    return begin(
            name,
            stop -> {
              try {
                return work.call();
              } catch (Exception failed) {
                throw secrets.explain(failed);
              }
            })
        .await();
  }

  private synchronized <T> BackgroundCall<T> begin(String name, Function<Cancellation, T> work) {
    checkOpen();
    if (stopped) {
      throw new JobCancelledException(new LadleException("the job was stopped"));
    }
    started.removeIf(BackgroundCall::isDone);
    BackgroundCall<T> call = new BackgroundCall<>(name, work);
    started.add(call);
    return call;
  }

  /**
   * Cancels the jobs and calls that run, and returns at once, as suits a shutdown hook. Later ones
   * fail with a {@link JobCancelledException}.
   */
  public synchronized void stop() {
    stopped = true;
    started.forEach(BackgroundCall::cancel);
  }

  private synchronized void checkOpen() {
    if (closed) {
      throw new IllegalStateException("this Ladle has been closed");
    }
  }

  /** Cancels the jobs that still run, waits for them to end, and unloads the plugins. */
  @Override
  public void close() {
    List<BackgroundCall<?>> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(started);
    }
    left.forEach(BackgroundCall::cancel);
    left.forEach(BackgroundCall::join);
    plugins.close();
  }
}
