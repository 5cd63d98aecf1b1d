package io.ladle.internal.iceberg.sink;

import io.ladle.api.option.Options;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.OpenCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Learns what came of a run, and removes what it left. */
record Settlement(OpenCatalog catalog, Options options) {
  private static final Logger LOG = LoggerFactory.getLogger(Settlement.class);

  /** Whether the run has landed. If not, it never will. */
  boolean settle(WritePlan plan, String runId) throws IOException {
    RunFiles run = new RunFiles(catalog.storage(), plan, runId);
    Optional<Draft> table = find();
    if (RunLog.has(table, runId) || run.isIdle()) {
      tidy(run);
      return true;
    }
    boolean owned = run.bar();
    boolean inDoubt = run.mayCommit();
    if (inDoubt && landsAfterAll(plan, runId)) {
      tidy(run);
      return true;
    }
    // With no mark it was settled long ago, and if it landed then, its id may have been dropped.
    if (owned || inDoubt) {
      run.removeData();
    }
    run.removeMarks();
    if (table.isEmpty()) {
      run.removeEmptyFolders();
    }
    return false;
  }

  /** A commit may still be on its way. An empty one ends the version of the table that it needs. */
  private boolean landsAfterAll(WritePlan plan, String runId) throws IOException {
    CommitTries tries = new CommitTries(catalog, options);
    Optional<Draft> found = find();
    while (true) {
      if (RunLog.has(found, runId)) {
        return true;
      }
      if (found.isEmpty() && plan.base() != null) {
        return false;
      }
      Draft table = found.orElseGet(() -> Publisher.begin(catalog, options, plan));
      table.table().newFastAppend().commit();
      try {
        table.send();
        return RunLog.has(find(), runId);
      } catch (CommitFailedException | AlreadyExistsException refusal) {
        found = tries.after(table, refusal);
      }
    }
  }

  /** The outcome stands whatever happens here, and the next run removes what remains. */
  private static void tidy(RunFiles run) {
    try {
      run.removeFiles(name -> name.endsWith(KeyLog.SUFFIX));
      run.bar();
      run.removeMarks();
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Run {} has landed, but left files behind", run.runId(), e);
    }
  }

  /**
   * Clears up after the runs whose clients have died.
   *
   * @return a sentence for each
   */
  List<String> sweep(String location, Map<String, String> properties) throws IOException {
    List<String> notes = new ArrayList<>();
    for (RunFiles run : RunFiles.in(catalog.storage(), location, properties)) {
      if (run.isDead()) {
        notes.add(
            "run %s of %s %s".formatted(run.runId(), options.get(CatalogKeys.TABLE), bury(run)));
      }
    }
    return notes;
  }

  private String bury(RunFiles run) throws IOException {
    boolean owned = run.bar();
    boolean inDoubt = run.mayCommit();
    if (RunLog.has(find(), run.runId())) {
      tidy(run);
      return "had been published";
    }
    // Its commit may yet arrive, or have gone to a table that has been renamed since.
    if (owned && !inDoubt) {
      run.removeData();
    }
    run.removeMarks();
    return inDoubt
        ? "is not in the table. It died while committing, so its files stay for Iceberg's removal of orphans"
        : "had not been published, and its files are removed";
  }

  private Optional<Draft> find() {
    return catalog.find(CatalogKeys.table(options));
  }
}
