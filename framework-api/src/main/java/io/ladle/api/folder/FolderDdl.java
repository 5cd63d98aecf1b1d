package io.ladle.api.folder;

import io.ladle.api.data.Batch;
import io.ladle.api.job.PlanReport;
import java.io.IOException;
import java.util.Optional;

/** A sink whose engine can also read a {@code file} sink's folder, for {@code ladle plan --ddl}. */
public interface FolderDdl {
  /**
   * The statements that make a table of the folder, each ending with a semicolon.
   *
   * @param table one table of a job whose sink is {@code file}
   * @throws io.ladle.api.InvalidJobException if the engine would not read the right values
   */
  String ddl(PlanReport.TableSummary table) throws IOException;

  /** Looks at rows that the job would write. */
  @FunctionalInterface
  interface ValueCheck {
    /**
     * Looks at a batch of the table's {@code sinkSchema}.
     *
     * @throws io.ladle.api.InvalidJobException if the engine would misread one of its values
     */
    void check(Batch rows) throws IOException;
  }

  /** A check of the table's first rows. With none, no row is read. */
  default Optional<ValueCheck> valueCheck(PlanReport.TableSummary table) throws IOException {
    return Optional.empty();
  }
}
