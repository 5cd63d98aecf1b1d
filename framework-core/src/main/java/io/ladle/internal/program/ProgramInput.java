package io.ladle.internal.program;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.SnapshotSource;
import io.ladle.api.connector.Source;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.spec.Literals;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A program's source: how it is planned on the client, for either of Hadoop's APIs. */
public sealed class ProgramInput extends Endpoint permits DbInput {

  private static final Logger LOG = LoggerFactory.getLogger(ProgramInput.class);

  /** The source that the program has built and {@linkplain #store stored}. */
  public ProgramInput() {
    super("source", "setInput", Source.class);
  }

  /** Plans the source, given its keys. */
  JobPlan plan(EndpointJob endpointJob, Map<String, Object> keys, Optional<String> tasks)
      throws IOException {
    return endpointJob.plan(parse(endpointJob, keys, tasks), OptionalInt.empty());
  }

  /** The rows of each split, or a guess at them, which is negative if there is none. */
  List<Long> sizes(EndpointJob endpointJob, TablePlan plan) throws IOException {
    return plan.splits().stream().map(TablePlan.PlannedSplit::estimatedRows).toList();
  }

  static JobSpec parse(EndpointJob endpointJob, Map<String, Object> keys, Optional<String> tasks) {
    JobSpec spec = endpointJob.parse(keys, tasks);
    Setting setting = endpointJob.setting;
    if (setting.readsMany(spec.source()) || setting.incremental(spec.source()).isPresent()) {
      throw new InvalidJobException(
          "$.source",
          "many tables and incremental reads work only in a job that Ladle runs itself; use io.ladle.Ladle");
    }
    return spec;
  }

  /** The source's columns. */
  public final Schema schema(JobContext job) throws IOException {
    try (JobSession session = JobSession.open(job.getConfiguration())) {
      EndpointJob endpointJob = new EndpointJob(this, job, session);
      return endpointJob.onClient(
          () -> {
            JobSpec spec = parse(endpointJob, endpointJob.keys(), Optional.empty());
            try (JobPlan planned = endpointJob.plan(spec, OptionalInt.of(1))) {
              return planned.tables().get(0).sourceSchema();
            }
          });
    }
  }

  /**
   * Plans the splits. For a job that is being submitted, the snapshot is held until that ends.
   *
   * @param maps the number of splits unless {@code ladle.tasks} is set; with none it follows the
   *     size
   */
  public final List<ProgramSplit> splits(JobContext job, OptionalInt maps) throws IOException {
    Configuration hadoop = job.getConfiguration();
    Optional<String> tasks =
        Optional.ofNullable(hadoop.get("ladle.tasks"))
            .or(() -> maps.stream().mapToObj(n -> Integer.toString(Math.max(1, n))).findAny());
    if (JobSession.folder(hadoop).isEmpty()) {
      try (JobSession session = JobSession.open(hadoop)) {
        EndpointJob endpointJob = new EndpointJob(this, job, session);
        return endpointJob.onClient(() -> splits(endpointJob, unshared(endpointJob, tasks)));
      }
    }
    EndpointJob endpointJob = new EndpointJob(this, job, JobSession.ofClient(hadoop));
    return endpointJob.onClient(
        () -> {
          TablePlan plan = hold(endpointJob, endpointJob.keys(), tasks);
          endpointJob.secure(plan);
          endpointJob.session.credentials.addAll(job.getCredentials());
          ProgramShipment.upload(
              hadoop, endpointJob.session.plugins, endpointJob.setting.extensions());
          return splits(endpointJob, plan);
        });
  }

  /**
   * A caller other than Hadoop's submitter has no job whose end would release a snapshot, so one
   * state of a database takes one split.
   */
  private TablePlan unshared(EndpointJob endpointJob, Optional<String> tasks) throws IOException {
    Map<String, Object> keys = endpointJob.keys();
    JobSpec.Part given = parse(endpointJob, keys, tasks).source();
    if (endpointJob.setting.source(given.type()) instanceof SnapshotSource source) {
      Optional<Options> alone = source.withoutSnapshot(given.options());
      if (alone.isPresent()) {
        JobSpec.Part part = new JobSpec.Part(given.type(), alone.get());
        return hold(endpointJob, Literals.plain(part), Optional.of("1"));
      }
    }
    return hold(endpointJob, keys, tasks);
  }

  private TablePlan hold(EndpointJob endpointJob, Map<String, Object> keys, Optional<String> tasks)
      throws IOException {
    JobPlan planned = plan(endpointJob, keys, tasks);
    endpointJob.session.leases.add(planned.lease());
    TablePlan plan = planned.tables().get(0);
    LOG.info(
        "Reading {} in {} splits, {}. {}",
        plan.source().subject(),
        plan.splits().size(),
        plan.source().facts(),
        plan.source().guarantee());
    plan.warnings().forEach(LOG::warn);
    return plan;
  }

  private List<ProgramSplit> splits(EndpointJob endpointJob, TablePlan plan) throws IOException {
    String job = endpointJob.json.write(plan);
    List<Long> sizes = sizes(endpointJob, plan);
    List<ProgramSplit> splits = new ArrayList<>();
    long start = 0;
    long length = Long.MAX_VALUE;
    for (int task = 0; task < sizes.size(); task++) {
      long rows = Math.max(0, sizes.get(task));
      length = Math.min(length, rows);
      splits.add(new ProgramSplit(job, task, plan.splits().get(task).data(), start, rows, length));
      start += rows;
    }
    return splits;
  }
}
