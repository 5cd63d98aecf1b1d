package io.ladle.internal.program;

import io.ladle.internal.plan.Parallelism;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a client when its job has ended, or could not be submitted: Hadoop then removes the job's
 * folder. An application that is killed leaves it, so on a cluster YARN is asked too.
 */
final class JobEnd implements Closeable {

  private static final Logger LOG = LoggerFactory.getLogger(JobEnd.class);

  private final Path folder;
  private final FileSystem fs;
  private final @Nullable YarnClient yarn;

  JobEnd(Configuration hadoop) throws IOException {
    folder = new Path(JobSession.folder(hadoop).orElseThrow());
    fs = folder.getFileSystem(hadoop);
    yarn = Parallelism.of(hadoop).local() ? null : connect(hadoop);
  }

  private static YarnClient connect(Configuration hadoop) {
    Configuration plain = new YarnConfiguration(hadoop);
    plain.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
    YarnClient client = YarnClient.createYarnClient();
    client.init(plain);
    client.start();
    return client;
  }

  long pollMillis() {
    return yarn == null ? 20 : 1000;
  }

  boolean hasCome() {
    try {
      return !fs.exists(folder) || (yarn != null && hasFinished(yarn));
    } catch (IOException | YarnException unknown) {
      LOG.debug("The job is not submitted yet, or the cluster cannot be reached", unknown);
      return false;
    }
  }

  private boolean hasFinished(YarnClient client) throws IOException, YarnException {
    ApplicationId id = TypeConverter.toYarn(JobID.forName(folder.getName())).getAppId();
    return client.getApplicationReport(id).getFinalApplicationStatus()
        != FinalApplicationStatus.UNDEFINED;
  }

  @Override
  public void close() {
    if (yarn != null) {
      yarn.stop();
    }
  }
}
