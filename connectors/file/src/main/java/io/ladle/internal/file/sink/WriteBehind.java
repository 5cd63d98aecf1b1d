package io.ladle.internal.file.sink;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Has the disk store a local file while it is being written. The kernel would leave nearly all of
 * it for the sync at its end, during which no core works.
 */
final class WriteBehind {
  private static final long STEP = 16 << 20;

  private final FSDataOutputStream out;
  private @Nullable FutureTask<Boolean> syncing;
  private long synced;

  WriteBehind(FSDataOutputStream out) {
    this.out = out;
  }

  /** Starts a sync if enough is new and none is running. */
  void advance() throws IOException {
    if (out.getPos() - synced >= STEP && (syncing == null || syncing.isDone())) {
      await();
      synced = out.getPos();
      syncing =
          new FutureTask<>(
              () -> {
                Workspace.sync(out);
                return true;
              });
      Thread thread = new Thread(syncing, "ladle-sync");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Waits for the last sync. Its failure counts, since the kernel tells of a lost write once. */
  void await() throws IOException {
    try {
      if (syncing != null) {
        Uninterruptibles.getUninterruptibly(syncing);
      }
    } catch (ExecutionException e) {
      throw new IOException("cannot store a file: " + e.getCause(), e.getCause());
    }
  }
}
