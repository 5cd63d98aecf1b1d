package io.ladle.internal.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.internal.builtin.BuiltIns;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.JobSecrets;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.plugin.Plugins;
import io.ladle.internal.s3.S3Schemes;
import io.ladle.internal.s3.S3Shipment;
import io.ladle.internal.spec.Setting;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ShutdownHookManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A container on a cluster, which builds its run from what the client shipped. */
public final class ContainerHost implements Host {

  /** The name under which the plugins' archive is unpacked in a container's working folder. */
  public static final String PLUGINS = "ladle-plugins";

  private static final Logger LOG = LoggerFactory.getLogger(ContainerHost.class);
  private static final String JOB = "ladle.job";
  private static final String WORK = "ladle.work.dir";
  private static final String SECRETS = "ladle.secrets";

  private final List<Run> runs;
  private final WorkFolder work;

  /** On the client: gives a job what its containers will look for. */
  public static void store(Job job, List<Run> runs, WorkFolder work) throws IOException {
    Run run = runs.get(0);
    job.getConfiguration().set(JOB, run.json().write(runs.stream().map(Run::plan).toList()));
    job.getConfiguration().set(WORK, work.path().toString());
    Map<String, String> hidden = new HashMap<>(S3Shipment.prepare(job.getConfiguration()));
    hidden.putAll(run.secrets().hadoop());
    JobSecrets secrets = new JobSecrets(run.secrets().parts(), hidden);
    job.getCredentials().addSecretKey(new Text(SECRETS), run.json().write(secrets).getBytes(UTF_8));
  }

  ContainerHost(JobContext context) throws IOException {
    PlainJson json = new PlainJson();
    Configuration hadoop = new Configuration(context.getConfiguration());
    List<TablePlan> tables = List.of(json.read(hadoop.getRaw(JOB), TablePlan[].class));
    JobSecrets secrets = json.read(new String(secretBytes(context), UTF_8), JobSecrets.class);
    secrets.hadoop().forEach(hadoop::set);
    S3Schemes.register(hadoop);

    // The plugins last as long as the container does.
    Extensions plugins = shippedPlugins().extensions();
    Cancellation cancellation = new Cancellation();
    ShutdownHookManager.get()
        .addShutdownHook(cancellation::cancel, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
    Setting setting = new Setting(hadoop, BuiltIns.around(hadoop, plugins));
    runs = new JobScope(setting, secrets, cancellation, json).runs(tables);
    work = new WorkFolder(new org.apache.hadoop.fs.Path(hadoop.getRaw(WORK)), hadoop, json);
  }

  /** In a container: the plugins, and the extensions of the client's class path. */
  private static Plugins shippedPlugins() {
    return Plugins.ofProgram(
        Stream.of(Path.of(PLUGINS)).filter(Files::exists).toList(),
        ContainerHost.class.getClassLoader());
  }

  /** The application master's contexts lack the job's credentials, and its user has them. */
  private static byte[] secretBytes(JobContext context) throws IOException {
    Text alias = new Text(SECRETS);
    byte[] own = context.getCredentials().getSecretKey(alias);
    return own != null
        ? own
        : UserGroupInformation.getCurrentUser().getCredentials().getSecretKey(alias);
  }

  @Override
  public List<Run> runs() {
    return runs;
  }

  @Override
  public WorkFolder work() {
    return work;
  }

  @Override
  public void report(Throwable error) {
    // Whatever fails in a container that is being killed says nothing about the job.
    if (run().context().cancellation().reason().isPresent()) {
      return;
    }
    String message = run().secrets().redaction().redact(Failures.describe(error));
    try {
      work.report(
          new WorkFolder.Fault(
              message, error instanceof LadleException, System.currentTimeMillis()));
    } catch (IOException unreported) {
      LOG.warn("The client cannot be told of this failure", unreported);
    }
  }
}
