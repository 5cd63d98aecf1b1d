package io.ladle.internal.plan;

import io.ladle.api.connector.Explanation;
import io.ladle.api.data.Schema;
import io.ladle.internal.position.Move;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a job will do with one table. It holds no secret.
 *
 * @param name the job's name, or the table's if the job has many
 * @param frozen what the tasks are given
 * @param source what the source says of its plan
 * @param splits the splits, one for each task
 * @param sink what the sink says of its plan
 * @param local whether the job runs in this process
 * @param move the change of position, if the job is incremental
 */
public record JobPlan(
    String name,
    FrozenJob frozen,
    Explanation source,
    List<PlannedSplit> splits,
    Explanation sink,
    boolean local,
    Optional<Move> move) {

  /**
   * One task's share.
   *
   * @param data the JSON of its plain data
   * @param description what the user is shown, such as its SQL
   * @param estimatedRows a guess, or -1 for none
   */
  public record PlannedSplit(String data, String description, long estimatedRows) {}

  JobPlan paced(double rowsPerSecond) {
    return new JobPlan(name, frozen.paced(rowsPerSecond), source, splits, sink, local, move);
  }

  /** The columns that the source gives. */
  public Schema sourceSchema() {
    return frozen.read();
  }

  /** The columns that the sink takes. */
  public Schema sinkSchema() {
    return frozen.written();
  }

  /** A guess at the number of rows, or -1 for none. */
  public long estimatedRows() {
    return splits.stream().anyMatch(split -> split.estimatedRows() < 0)
        ? -1
        : splits.stream().mapToLong(PlannedSplit::estimatedRows).sum();
  }

  public List<String> warnings() {
    return Stream.concat(source.warnings().stream(), sink.warnings().stream()).toList();
  }
}
