package io.ladle.internal.plan;

import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.position.Move;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job will do with one table. It holds no secret, and goes to tasks as JSON.
 *
 * @param runId the run's id, of which each of a job's tables has its own
 * @param reading where the rows come from
 * @param writing where they go
 * @param tasks the number of tasks
 * @param rules what the tasks may do
 * @param outline what only the client has: {@link PlainJson} leaves it out, since it grows with the
 *     splits and may hold a hidden value
 */
public record TablePlan(
    String runId,
    Reading reading,
    Writing writing,
    int tasks,
    Rules rules,
    @Nullable Outline outline) {

  /** The source with its plan, the columns that it gives, and the transforms in order. */
  public record Reading(
      PlannedPart source, Schema schema, List<PlannedPart> transforms, DroppedColumns dropped) {
    public Reading(PlannedPart source, Schema schema, List<PlannedPart> transforms) {
      this(source, schema, transforms, DroppedColumns.NONE);
    }

    /** Whether the rows reach the sink as they were read. */
    public boolean isPlain() {
      return transforms.isEmpty() && dropped.columns().isEmpty();
    }
  }

  /**
   * The way into the sink.
   *
   * @param sink the sink, with its plan
   * @param schema the columns that it takes
   * @param direct whether each task lands its own rows, and so may have no second attempt
   * @param move the change of position that the sink commits with the rows, if it keeps one
   * @param merge the shuffle between reading and writing, if the sink asks for one
   */
  public record Writing(
      PlannedPart sink,
      Schema schema,
      boolean direct,
      @Nullable Move move,
      @Nullable MergePlan merge) {
    static Writing plain(PlannedPart sink, Schema schema) {
      return new Writing(sink, schema, false, null, null);
    }
  }

  /**
   * The bounds of the tasks.
   *
   * @param rejects where bad rows go, by a qualified path, or null if none is allowed
   * @param allow the risks that the job takes
   * @param pace the most rows that a task reads in a second, or 0 for no limit
   */
  public record Rules(JobSpec.@Nullable Rejects rejects, Set<Risk> allow, double pace) {}

  /**
   * What the client shows and hands out.
   *
   * @param name the job's name, or the table's if the job has many
   * @param source what the source says of its plan
   * @param splits the splits, one for each task that reads
   * @param sink what the sink says of its plan
   * @param local whether the job runs in this process
   * @param move the change of position, wherever it is kept, if the job is incremental
   * @param estimatedBytes the source's guess at its size, or -1 for none
   */
  public record Outline(
      String name,
      Explanation source,
      List<PlannedSplit> splits,
      Explanation sink,
      boolean local,
      @Nullable Move move,
      long estimatedBytes) {
    Outline with(List<PlannedSplit> others) {
      return new Outline(name, source, others, sink, local, move, estimatedBytes);
    }
  }

  /**
   * One task's share.
   *
   * @param data the JSON of its plain data
   * @param description what the user is shown, such as its SQL
   * @param estimatedRows a guess, or -1 for none
   * @param together whether one task reads all such splits of the job
   */
  public record PlannedSplit(
      String data, String description, long estimatedRows, boolean together) {
    static List<PlannedSplit> of(List<? extends Split<?>> splits, PlainJson json)
        throws IOException {
      List<PlannedSplit> planned = new ArrayList<>();
      for (Split<?> split : splits) {
        planned.add(
            new PlannedSplit(
                json.write(split.data()),
                split.description(),
                split.estimatedRows(),
                split.together()));
      }
      return planned;
    }
  }

  /** The reading of this plan's source, into another sink. */
  public TablePlan into(PlannedPart sink) {
    MergePlan merge = merge();
    List<PlannedSplit> own = merge == null ? splits() : splits().subList(0, merge.readers());
    return new TablePlan(
        runId, reading, Writing.plain(sink, sinkSchema()), own.size(), rules, onClient().with(own));
  }

  /** This plan, once a program's own tasks that write to its sink have been counted. */
  public TablePlan withTasks(int count) {
    return new TablePlan(runId, reading, writing, count, rules, outline);
  }

  TablePlan with(JobSpec.@Nullable Rejects rejects, double pace) {
    return new TablePlan(
        runId, reading, writing, tasks, new Rules(rejects, rules.allow(), pace), outline);
  }

  /** The columns that the source gives. */
  public Schema sourceSchema() {
    return reading.schema();
  }

  public List<PlannedPart> transforms() {
    return reading.transforms();
  }

  /** The columns that the sink takes. */
  public Schema sinkSchema() {
    return writing.schema();
  }

  public boolean direct() {
    return writing.direct();
  }

  public @Nullable MergePlan merge() {
    return writing.merge();
  }

  public JobSpec.@Nullable Rejects rejects() {
    return rules.rejects();
  }

  Outline onClient() {
    return Objects.requireNonNull(outline, "only the client has a plan's outline");
  }

  public String name() {
    return onClient().name();
  }

  public Explanation source() {
    return onClient().source();
  }

  public List<PlannedSplit> splits() {
    return onClient().splits();
  }

  public Explanation sink() {
    return onClient().sink();
  }

  public boolean local() {
    return onClient().local();
  }

  public Optional<Move> move() {
    return Optional.ofNullable(onClient().move());
  }

  /** A guess at the number of rows, or -1 for none. */
  public long estimatedRows() {
    return splits().stream().anyMatch(split -> split.estimatedRows() < 0)
        ? -1
        : splits().stream().mapToLong(PlannedSplit::estimatedRows).sum();
  }

  public List<String> warnings() {
    return Stream.concat(source().warnings().stream(), sink().warnings().stream()).toList();
  }
}
