package io.ladle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Progress;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Plugins;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Variables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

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
  private final List<RunningJob> started = new ArrayList<>();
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
    Plugins plugins = Plugins.ofProgram(List.of(pluginFolders), hadoop.getClassLoader());
    try {
      return new Ladle(hadoop, plugins);
    } catch (RuntimeException unreadable) {
      plugins.close();
      throw unreadable;
    }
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
    checkOpen();
    return engine.parser(Variables.of(variables)).parse(keys, "job");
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
  public synchronized RunningJob start(JobSpec job, Consumer<Progress> listener) {
    checkOpen();
    started.removeIf(RunningJob::isDone);
    RunningJob running =
        new RunningJob(job.name(), cancellation -> engine.run(job, listener, cancellation));
    started.add(running);
    return running;
  }

  private synchronized void checkOpen() {
    if (closed) {
      throw new IllegalStateException("this Ladle has been closed");
    }
  }

  /** Cancels the jobs that still run, waits for them to end, and unloads the plugins. */
  @Override
  public void close() {
    List<RunningJob> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(started);
    }
    left.forEach(RunningJob::cancel);
    left.forEach(RunningJob::join);
    plugins.close();
  }
}
