package io.ladle.internal.program;

import io.ladle.api.Pluggable;
import io.ladle.api.connector.Lease;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plugin.Plugins;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.ShutdownHookManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one process holds for a program's job: its plugins, its leases and its open attempts.
 *
 * <p>Hadoop makes each format, reader and committer anew and gives them no object to share, nor
 * tells an InputFormat that the job has ended. So they find a session by the job's folder, and a
 * thread closes and forgets it when the job has ended.
 */
final class JobSession implements Closeable {

  /** The property that names the folders of plugins. */
  static final String PLUGIN_FOLDERS = "ladle.plugins.dir";

  private static final long RENEW_MILLIS = 1000;
  private static final Logger LOG = LoggerFactory.getLogger(JobSession.class);

  /** By the job's folder. */
  private static final Map<String, JobSession> RUNNING = new ConcurrentHashMap<>();

  final Plugins plugins;
  final Cancellation cancellation = new Cancellation();

  /** A copy of the job's: the local runner hands them over only after it has started the job. */
  final Credentials credentials = new Credentials();

  /** The source that has planned the splits also reads them, on the snapshot that it holds. */
  final Map<String, List<Pluggable>> connectors = new ConcurrentHashMap<>();

  final List<Lease> leases = new CopyOnWriteArrayList<>();
  final Map<TaskAttemptID, AttemptOutput> attempts = new ConcurrentHashMap<>();

  private JobSession(Plugins plugins) {
    this.plugins = plugins;
  }

  /** A session that belongs to no running job, for the caller to close. */
  static JobSession open(Configuration hadoop) {
    List<Path> folders =
        hadoop.getTrimmedStringCollection(PLUGIN_FOLDERS).stream().map(Path::of).toList();
    return new JobSession(Plugins.ofProgram(folders, hadoop.getClassLoader()));
  }

  /** The folder that Hadoop makes for a job as it is submitted, and removes when it has ended. */
  static Optional<String> folder(Configuration hadoop) {
    return Optional.ofNullable(hadoop.get(MRJobConfig.MAPREDUCE_JOB_DIR));
  }

  /** The session of a job that has a folder, in the process that submits it. */
  static JobSession ofClient(Configuration hadoop) throws IOException {
    Optional<JobSession> known = find(hadoop);
    if (known.isPresent()) {
      return known.get();
    }
    JobEnd end = new JobEnd(hadoop);
    try {
      return open(hadoop).keep(hadoop, Optional.of(end));
    } catch (RuntimeException unopened) {
      end.close();
      throw unopened;
    }
  }

  /** The session of a job that has a folder, in a process that runs its tasks or its committer. */
  static JobSession ofWorker(Configuration hadoop) throws IOException {
    if (!ProgramShipment.isShipped(hadoop)) {
      return ofClient(hadoop);
    }
    return find(hadoop)
        .orElseGet(
            () -> {
              JobSession session = new JobSession(ProgramShipment.unpacked(hadoop));
              ShutdownHookManager.get()
                  .addShutdownHook(
                      session.cancellation::cancel, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
              return session.keep(hadoop, Optional.empty());
            });
  }

  private static Optional<JobSession> find(Configuration hadoop) {
    return folder(hadoop).map(RUNNING::get);
  }

  /** Keeps the session until the job ends, or else for as long as the process lasts. */
  private JobSession keep(Configuration hadoop, Optional<JobEnd> end) {
    String folder = folder(hadoop).orElseThrow();
    RUNNING.put(folder, this);
    Thread keeper = new Thread(() -> renewUntil(end, folder), "ladle-job-session");
    keeper.setDaemon(true);
    keeper.start();
    return this;
  }

  /** Ends the attempts that Hadoop has given up without a word. */
  void abandonAttempts() {
    attempts.values().forEach(Leases::release);
    attempts.clear();
  }

  @Override
  public void close() {
    abandonAttempts();
    leases.forEach(Leases::release);
    plugins.close();
  }

  private void renewUntil(Optional<JobEnd> end, String folder) {
    long pause = end.map(JobEnd::pollMillis).orElse(RENEW_MILLIS);
    try {
      for (long waited = pause; end.filter(JobEnd::hasCome).isEmpty(); waited += pause) {
        Thread.sleep(pause);
        if (waited % RENEW_MILLIS == 0) {
          leases.forEach(this::renew);
        }
      }
    } catch (InterruptedException stopped) {
      LOG.warn("The job's snapshot and plugins are let go, since their thread was interrupted");
    } finally {
      RUNNING.remove(folder, this);
      end.ifPresent(Leases::release);
      close();
    }
  }

  /** Tasks that hold a lost snapshot still read it, and those that come too late fail. */
  private void renew(Lease lease) {
    try {
      lease.renew();
    } catch (IOException | RuntimeException lost) {
      LOG.warn("Tasks that start from now on may fail: {}", lost.getMessage());
      leases.remove(lease);
      Leases.release(lease);
    }
  }
}
