package io.ladle.internal.iceberg.sink;

import io.ladle.api.TransientException;
import io.ladle.api.option.Options;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.CatalogKind;
import io.ladle.internal.iceberg.catalog.Catalogs;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.OpenCatalog;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Counts the tries at one commit. A race that another writer has won deserves many more. A refusal
 * that leaves the table as it was does not, and may have taken minutes, as a wait for a lock does.
 */
final class CommitTries {
  private static final int MOST_TRIES = 30;
  private static final int MOST_WITH_NO_RIVAL = 3;
  private static final long PAUSE_MILLIS = 40;
  private static final String LOCK_ADVICE =
      "\nIceberg takes a lock in the metastore to commit. If the metastore has no transaction tables,"
          + " install them, or have every writer do without the lock by the table property"
          + " engine.hive.lock-enabled = false.";

  private final OpenCatalog catalog;
  private final Options options;
  private int tries;
  private int withNoRival;

  CommitTries(OpenCatalog catalog, Options options) {
    this.catalog = catalog;
    this.options = options;
  }

  /** Waits for a while, and gives the table for the next try, unless there have been enough. */
  Optional<Draft> after(Draft sent, RuntimeException refusal) throws IOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(PAUSE_MILLIS * ++tries));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    }
    Optional<Draft> now = catalog.find(CatalogKeys.table(options));
    withNoRival = now.map(sent::hasBaseOf).orElse(sent.isNew()) ? withNoRival + 1 : 0;
    if (tries == MOST_TRIES || withNoRival == MOST_WITH_NO_RIVAL) {
      boolean locks = withNoRival > 0 && CatalogKeys.kind(options) == CatalogKind.HIVE;
      throw new TransientException(
          "%d tries to commit have failed: %s%s"
              .formatted(tries, Catalogs.describe(refusal), locks ? LOCK_ADVICE : ""),
          refusal);
    }
    return now;
  }
}
