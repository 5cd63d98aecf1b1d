package io.ladle.internal.file.source;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.plugin.ConnectorContext;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FileUtil;

/**
 * Saves what comes through a pipe in a private folder, where it can be planned and read like any
 * file. A process has one of these, since it can read a pipe only once, however often it plans.
 */
public final class Spools {

  /** What a pipe gave. */
  record Spool(Path file, Lease lease) {}

  /** By a named pipe's path, or by the stream that is standard input. */
  private final Map<Object, Path> saved = new ConcurrentHashMap<>();

  /**
   * The bytes of standard input, which stay until the process ends; or those of a named pipe, which
   * stay until the end of a plan that is more than a first look.
   */
  Spool of(Optional<Path> named, ConnectorContext services, PlanContext context)
      throws IOException {
    Object key = named.isPresent() ? named.get() : System.in;
    boolean keeps = named.isEmpty() || context.rowLimit().isPresent();
    Path file = saved.remove(key);
    if (file == null) {
      file = save(named, services.temporaryFolder(), context, keeps);
    }
    if (keeps) {
      saved.put(key, file);
    }
    Path folder = Objects.requireNonNull(file.getParent());
    return new Spool(file, keeps ? Lease.NONE : () -> remove(folder));
  }

  /** Another thread reads, since nothing can end a read from a silent pipe. */
  private static Path save(Optional<Path> named, Path folder, Context context, boolean keeps)
      throws IOException {
    Path file = folder.resolve("rows");
    FutureTask<Long> copy =
        new FutureTask<>(
            () -> {
              if (named.isEmpty()) {
                return Files.copy(System.in, file);
              }
              try (InputStream in = new FileInputStream(named.get().toFile())) {
                return Files.copy(in, file);
              }
            });
    Thread reader = new Thread(copy, "ladle-pipe");
    reader.setDaemon(true);
    reader.start();
    Closeable stoppable = context.onCancel(() -> copy.cancel(true));
    try (stoppable) {
      copy.get();
      if (keeps) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
      }
      return file;
    } catch (InterruptedException | CancellationException stopped) {
      if (stopped instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      copy.cancel(true);
      remove(folder);
      throw new LadleException("the job was stopped", stopped);
    } catch (ExecutionException failed) {
      remove(folder);
      throw new LadleException(
          ("cannot save %s in %s (%s). Nothing else may read it, not even as the job's file, and"
                  + " the folder needs room for all of it: LADLE_OPTS=-Djava.io.tmpdir=FOLDER names another")
              .formatted(
                  named.map(Path::toString).orElse("standard input"),
                  folder.getParent(),
                  Throwables.getRootCause(failed).getMessage()),
          failed);
    }
  }

  private static void remove(Path folder) {
    FileUtil.fullyDelete(folder.toFile());
  }
}
