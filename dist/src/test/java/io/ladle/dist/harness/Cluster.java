package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;

/**
 * HDFS and YARN in a process of their own, on loopback, with a JVM for each container. Its logs
 * stay in {@code dist/target/cluster} until the next run.
 */
public sealed class Cluster implements AutoCloseable permits SecureCluster {
  /** Tests kill any container that they find, so their classes take turns under this lock. */
  public static final String LOCK = "cluster";

  private static final Path MODULE = Path.of("test-cluster/target").toAbsolutePath().normalize();

  final Path folder;
  private final Path agent = MODULE.resolve("test-cluster.jar");
  private final Process process;

  Cluster() throws Exception {
    this("cluster");
  }

  Cluster(String name, String... furtherArguments) throws Exception {
    folder = Path.of("target", name).toAbsolutePath();
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    Files.createDirectories(jars());
    for (String jar : Files.readString(MODULE.resolve("classpath.txt")).split(File.pathSeparator)) {
      Files.createSymbolicLink(jars().resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    Path log = folder.resolve("daemons.log");
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-javaagent:" + agent,
            "-cp",
            jars() + "/*",
            "io.ladle.cluster.ClusterMain",
            agent.toString(),
            jars().toString());
    builder.command().addAll(List.of(furtherArguments));
    builder.environment().keySet().removeIf(Command::isSetting);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    process = builder.start();
    Await.until("the cluster is up", () -> Files.exists(confDir()) || !process.isAlive());
    assertThat(process.isAlive()).as("the cluster runs; see %s", log).isTrue();
  }

  /** The value for {@code HADOOP_CONF_DIR}. */
  public Path confDir() {
    return folder.resolve("conf");
  }

  /** All that the cluster puts on a container's class path. */
  public Path jars() {
    return folder.resolve("jars");
  }

  /** A client's configuration. */
  public Configuration configuration() {
    Configuration configuration = new Configuration();
    configuration.addResource(new org.apache.hadoop.fs.Path(confDir() + "/core-site.xml"));
    return configuration;
  }

  /** Whom the tests look into the cluster as. */
  UserGroupInformation administrator() throws IOException {
    return UserGroupInformation.getCurrentUser();
  }

  private <T> T asAdministrator(PrivilegedExceptionAction<T> action) throws IOException {
    try {
      return administrator().doAs(action);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private FileSystem hdfs() throws IOException {
    return asAdministrator(() -> FileSystem.get(configuration()));
  }

  /** Copies a folder of HDFS to this machine. */
  public Path download(String path, Path target) throws IOException {
    hdfs()
        .copyToLocalFile(
            false,
            new org.apache.hadoop.fs.Path(path),
            new org.apache.hadoop.fs.Path(target.toUri()),
            true);
    return target;
  }

  /** The files in a folder of HDFS and below, hidden ones too. */
  public List<String> filesUnder(String path) throws IOException {
    FileSystem hdfs = hdfs();
    var root = new org.apache.hadoop.fs.Path(path);
    List<String> files = new ArrayList<>();
    if (hdfs.exists(root)) {
      for (var found = hdfs.listFiles(root, true); found.hasNext(); ) {
        files.add(found.next().getPath().toUri().getPath());
      }
    }
    return files;
  }

  /** Holds the next client that renames to a matching path of HDFS, once the rename is done. */
  public void holdAfterRenameTo(String pattern) throws IOException {
    Files.move(Files.writeString(folder.resolve("hold.new"), pattern), folder.resolve("hold"));
  }

  /** Whether that client waits now. */
  public boolean isHolding() {
    return Files.exists(folder.resolve("held"));
  }

  /** Lets that client go on, if it still lives. */
  public void release() throws IOException {
    Files.deleteIfExists(folder.resolve("hold"));
    Files.deleteIfExists(folder.resolve("held"));
  }

  /** Whether no container runs. */
  public boolean isIdle() {
    return attempts().isEmpty() && applicationMasters().isEmpty();
  }

  /** Ends what a test left running, so that the next one sees only its own containers. */
  public void endApplications() throws Exception {
    release();
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(configuration());
      asAdministrator(
          () -> {
            yarn.start();
            return yarn;
          });
      for (ApplicationReport application : yarn.getApplications()) {
        yarn.killApplication(application.getApplicationId());
      }
    }
    for (Container container : containers("-Dlog4j.configuration=container-log4j.properties")) {
      container.process().destroyForcibly();
    }
    Await.until("the containers have gone", this::isIdle);
  }

  /** The JVMs of the map attempts that run now. */
  public List<Container> attempts() {
    return containers("org.apache.hadoop.mapred.YarnChild");
  }

  /** Whether a task's attempt of this number runs. A second master counts from 1000. */
  public boolean runsAttempt(int number) {
    return attempts().stream().anyMatch(container -> container.attempt().endsWith("_" + number));
  }

  /** The JVMs of the application masters that run now. */
  public List<Container> applicationMasters() {
    return containers("org.apache.hadoop.mapreduce.v2.app.MRAppMaster");
  }

  /** Every file on the cluster's disks: logs, each job.xml, and the blocks of HDFS. */
  public List<Path> files() {
    // Unlike Files.walk, this passes over a file that the cluster removes meanwhile.
    List<Path> files = new ArrayList<>();
    com.google.common.io.Files.fileTraverser()
        .breadthFirst(folder.toFile())
        .forEach(file -> files.add(file.toPath()));
    files.removeIf(file -> !Files.isRegularFile(file) || Files.isSymbolicLink(file));
    return files;
  }

  private List<Container> containers(String argument) {
    return process
        .descendants()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .map(child -> new Container(child, List.of(child.info().arguments().orElse(new String[0]))))
        .filter(container -> container.arguments().contains(argument))
        .toList();
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
