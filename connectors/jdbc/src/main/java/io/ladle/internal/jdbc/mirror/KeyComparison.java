package io.ladle.internal.jdbc.mirror;

import com.google.common.base.Throwables;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.mirror.MirrorTarget;
import io.ladle.internal.jdbc.increment.Scan;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SortKey;
import io.ladle.internal.jdbc.split.SqlField;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Finds the keys that only the source or only the target has, or whose rows differ in some columns.
 * It reads those columns of both sides at once.
 *
 * @param source the source's columns, as the job gives them to its transforms
 */
record KeyComparison(
    Selection rows, Schema source, PrimaryKey key, Scan scan, MirrorTarget target) {
  private static final int LEAST_CAPACITY = 20_000;

  /** A changed row counts twice, so this finds changes to a fortieth of a table. */
  private static final int SHARE = 20;

  /**
   * Adds them to the changes, and gives those of them that the source has.
   *
   * @param fields the key's columns, and then the others to compare
   * @param watcher is shown the source's rows too
   */
  Set<List<String>> run(List<SqlField> fields, ChangedKeys changes, Consumer<Batch> watcher)
      throws IOException, SQLException {
    Set<List<String>> present = new HashSet<>();
    for (SqlField field : fields) {
      if (!target.keeps(source, field.name())) {
        changes.all("the target does not hold the values of \"" + field.name() + "\" as they are");
        return present;
      }
    }
    Schema keys = SqlField.schema(key.fields());
    RowSketch ours = new RowSketch(keys, capacity());
    RowSketch theirs = new RowSketch(keys, capacity());
    AtomicBoolean abandoned = new AtomicBoolean();
    FutureTask<Boolean> stored =
        new FutureTask<>(
            () ->
                target.scan(
                    source,
                    SqlField.schema(fields),
                    batch -> {
                      if (abandoned.get()) {
                        throw new CancellationException();
                      }
                      theirs.add(batch);
                    }));
    Thread reader = new Thread(stored, "ladle-target-keys");
    reader.setDaemon(true);
    reader.start();
    try {
      scan.run(rows.selecting(fields).sql(SortKey.NONE), fields, watcher.andThen(ours::add));
      if (!await(stored)) {
        changes.all("the target's keys cannot be read back");
        return present;
      }
    } finally {
      abandoned.set(true);
    }
    boolean complete =
        ours.compare(
            theirs,
            (found, atSource) -> {
              List<String> values = key.of(found, 0);
              changes.add(values);
              if (atSource) {
                present.add(values);
              }
            });
    if (!complete) {
      changes.all("too many rows differ to list");
    }
    return present;
  }

  private int capacity() {
    long estimate = rows.table().orElseThrow().estimatedRows();
    long wanted = estimate > 0 ? estimate / SHARE : 5L * LEAST_CAPACITY;
    return (int) Math.max(LEAST_CAPACITY, Math.min(wanted, 2L * ChangedKeys.MOST));
  }

  private static boolean await(FutureTask<Boolean> stored) throws IOException {
    try {
      return stored.get();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while comparing keys");
    }
  }
}
