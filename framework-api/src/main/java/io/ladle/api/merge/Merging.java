package io.ladle.api.merge;

import io.ladle.api.job.JobSpec;
import java.util.List;
import java.util.Optional;

/**
 * A sink's plan that may ask for a merge. The engine then shuffles the job's rows together with the
 * stored ones, and gives the sink's writers only the last row of each key.
 */
public interface Merging {
  /** The columns of the key, or none if nothing is merged. */
  List<String> mergeKey();

  /** The source that reads the stored rows, oldest first, if there are any. It has no secret. */
  Optional<JobSpec.Part> storedRows();

  /** What becomes of the stored rows that the source no longer has. */
  default Removal removal() {
    return Removal.NONE;
  }
}
