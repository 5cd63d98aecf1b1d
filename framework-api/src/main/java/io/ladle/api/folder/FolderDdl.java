package io.ladle.api.folder;

import io.ladle.api.job.PlanReport;
import java.io.IOException;

/** A sink whose engine can also read a {@code file} sink's folder, for {@code ladle plan --ddl}. */
public interface FolderDdl {
  /**
   * The statements that make a table of the folder, each ending with a semicolon.
   *
   * @param table one table of a job whose sink is {@code file}
   * @throws io.ladle.api.InvalidJobException if the engine would not read the right values
   */
  String ddl(PlanReport.TableSummary table) throws IOException;
}
