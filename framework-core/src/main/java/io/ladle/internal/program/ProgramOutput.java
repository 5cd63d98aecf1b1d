package io.ladle.internal.program;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Sink;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.TablePlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A program's sink: how it is planned on the client, for either of Hadoop's APIs. */
public sealed class ProgramOutput extends Endpoint permits DbOutput {

  /** The plan for the committer and the tasks, whose number is not yet known. */
  static final String PLAN = "ladle.output.plan";

  private static final String IS_DB = "ladle.output.db";
  private static final String SCHEMA = "ladle.output.schema";
  private static final Logger LOG = LoggerFactory.getLogger(ProgramOutput.class);

  /** The sink that the program has built and {@linkplain #store stored}. */
  public ProgramOutput() {
    super("sink", "setOutput", Sink.class);
  }

  /** The one that planned a job. */
  static ProgramOutput of(Configuration hadoop) {
    return hadoop.getBoolean(IS_DB, false) ? new DbOutput() : new ProgramOutput();
  }

  /** Gives a job its sink, and the columns of the rows that it will write. */
  public final void store(JobContext job, JobSpec.Part sink, Schema schema) {
    store(job, sink);
    try {
      job.getConfiguration().set(SCHEMA, new PlainJson().write(schema));
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  @Override
  Schema columns(Configuration hadoop, List<Column> expected) {
    try {
      return new PlainJson().read(hadoop.getRaw(SCHEMA), Schema.class);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Plans the sink of a job that is being submitted, and changes nothing at the target. */
  public final void plan(JobContext job) throws IOException {
    Configuration hadoop = job.getConfiguration();
    try (JobSession session = JobSession.open(hadoop)) {
      EndpointJob endpointJob = new EndpointJob(this, job, session);
      endpointJob.onClient(
          () -> {
            JobSpec spec = endpointJob.parse(endpointJob.keys(), Optional.empty());
            try (JobPlan planned = endpointJob.plan(spec, OptionalInt.empty())) {
              configure(endpointJob, planned.tables().get(0));
              return planned;
            }
          });
    }
  }

  private void configure(EndpointJob endpointJob, TablePlan plan) throws IOException {
    if (plan.merge() != null) {
      throw new InvalidJobException(
          "$.sink", "a merge needs a shuffle of its own; run it with io.ladle.Ladle");
    }
    LOG.info(
        "Writing {}, {}. {}", plan.sink().subject(), plan.sink().facts(), plan.sink().guarantee());
    plan.warnings().forEach(LOG::warn);
    Configuration hadoop = endpointJob.properties.hadoop();
    hadoop.set(PLAN, endpointJob.json.write(plan));
    hadoop.setBoolean(IS_DB, this instanceof DbOutput);
    if (plan.direct()) {
      boolean reduces = hadoop.getInt(MRJobConfig.NUM_REDUCES, 1) > 0;
      hadoop.setInt(MRJobConfig.MR_AM_MAX_ATTEMPTS, 1);
      hadoop.setInt(reduces ? MRJobConfig.REDUCE_MAX_ATTEMPTS : MRJobConfig.MAP_MAX_ATTEMPTS, 1);
      hadoop.setBoolean(
          reduces ? MRJobConfig.REDUCE_SPECULATIVE : MRJobConfig.MAP_SPECULATIVE, false);
    }
    endpointJob.secure(plan);
    ProgramShipment.addTo(hadoop, endpointJob.session.plugins, endpointJob.setting.extensions());
  }
}
