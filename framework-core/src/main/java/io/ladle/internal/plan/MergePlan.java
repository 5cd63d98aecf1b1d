package io.ladle.internal.plan;

import io.ladle.api.merge.Removal;
import io.ladle.api.mirror.Extent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle of one table. Its tasks are numbered in three runs: those that read the source, those
 * that read the stored rows, and those that write.
 *
 * @param key the columns by which a later row replaces an earlier one
 * @param readers the number of tasks that read the source
 * @param writers the number of tasks that write
 * @param stored the plan that reads the stored rows, if there are any
 * @param removal what becomes of the stored rows that the source no longer has
 * @param filter the source's, if a stored row can be tested against it
 */
public record MergePlan(
    List<String> key,
    int readers,
    int writers,
    @Nullable TablePlan stored,
    Removal removal,
    Extent.@Nullable Where filter) {
  public int firstWriter() {
    return readers + (stored == null ? 0 : stored.tasks());
  }

  public boolean readsStored(int task) {
    return task >= readers && task < firstWriter();
  }
}
