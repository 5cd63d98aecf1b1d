package io.ladle.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Runs HDFS and YARN, with a JVM for each container, until standard input closes.
 *
 * <p>Its arguments are the agent's jar and a folder of Hadoop's jars. With a third, the path of
 * {@code krb5kdc}, it is a secure cluster of two nodes. All state goes under the working folder.
 * Once the cluster is up, {@code conf/} there is fit to be {@code HADOOP_CONF_DIR}.
 */
public final class ClusterMain {
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private ClusterMain() {}

  /** Starts the cluster. */
  public static void main(String[] arguments) {
    try {
      Optional<Security> security = Optional.empty();
      if (arguments.length > 2) {
        Path folder = Path.of("kdc").toAbsolutePath();
        security = Optional.of(new Security(Kdc.start(Path.of(arguments[2]), folder)));
        NativeFreeShuffle.install();
      }
      run(arguments[0], arguments[1], security);
    } catch (IOException
        | InterruptedException
        | YarnException
        | CannotCompileException
        | NotFoundException
        | RuntimeException
        | LinkageError e) {
      System.getLogger(ClusterMain.class.getName()).log(System.Logger.Level.ERROR, "No cluster", e);
    } finally {
      // The state is about to be thrown away, and an orderly stop takes many seconds.
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      Runtime.getRuntime().halt(0);
    }
  }

  private static void run(String agent, String jars, Optional<Security> security)
      throws IOException, YarnException {
    Path home = Path.of("").toAbsolutePath();
    Configuration daemons = new YarnConfiguration();
    daemons.set("hadoop.tmp.dir", home.resolve("tmp").toString());
    daemons.set("dfs.namenode.fs-limits.min-block-size", "0");
    daemons.set("dfs.namenode.audit.loggers", RenameHold.class.getName());
    security.ifPresent(kerberos -> kerberos.addToDaemons(daemons));
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(daemons, home.resolve("hdfs").toFile()).build();
    hdfs.waitActive();

    daemons.set("fs.defaultFS", hdfs.getURI().toString());
    daemons.set("yarn.app.mapreduce.am.staging-dir", "/staging");
    int nodes = security.isPresent() ? 2 : 1;
    daemons.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 16384 / nodes);
    daemons.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    daemons.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
    daemons.set("yarn.resourcemanager.am.max-attempts", "4");
    daemons.set("yarn.nodemanager.disk-health-checker.enable", "false");
    // Keeps each container's job.xml and logs, for the tests to search.
    daemons.set("yarn.nodemanager.delete.debug-delay-sec", "86400");
    MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn", nodes);
    yarn.init(daemons);
    yarn.start();

    Configuration client = forClients(yarn.getConfig(), agent, jars);
    if (security.isPresent()) {
      security.get().open(yarn.getConfig(), home.resolve("superuser.tokens"));
      security.get().addToClients(yarn.getConfig(), client);
    }
    Path draft = Files.createDirectory(home.resolve("conf.new"));
    try (OutputStream out = Files.newOutputStream(draft.resolve("core-site.xml"))) {
      client.writeXml(out);
    }
    // Both files are read after the defaults of their kind, which would hide core-site.xml.
    Files.copy(draft.resolve("core-site.xml"), draft.resolve("mapred-site.xml"));
    Files.copy(draft.resolve("core-site.xml"), draft.resolve("yarn-site.xml"));
    Files.move(draft, home.resolve("conf"));
    System.in.transferTo(OutputStream.nullOutputStream());
  }

  /**
   * Only what a real cluster's files would hold. The minicluster's own configuration would put the
   * client's whole class path into each container.
   */
  private static Configuration forClients(Configuration cluster, String agent, String jars) {
    Configuration client = new Configuration(false);
    for (String key :
        List.of(
            "fs.defaultFS",
            "mapreduce.framework.name",
            "mapreduce.jobhistory.address",
            "mapreduce.jobhistory.webapp.address",
            "yarn.app.mapreduce.am.staging-dir",
            "yarn.resourcemanager.address",
            "yarn.resourcemanager.scheduler.address",
            "yarn.resourcemanager.webapp.address")) {
      client.set(key, cluster.get(key));
    }
    client.set("dfs.replication", "1");
    // Closing a file often has to ask twice, and by default waits 400 ms in between.
    client.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
    client.set("dfs.client.block.write.locateFollowingBlock.retries", "14");
    client.set("mapreduce.application.classpath", jars + "/*");
    client.set("mapreduce.admin.map.child.java.opts", QUICK_START);
    client.set("mapreduce.admin.reduce.child.java.opts", QUICK_START);
    client.set(
        "yarn.app.mapreduce.am.admin-command-opts",
        QUICK_START + " --add-opens=java.base/java.lang=ALL-UNNAMED -javaagent:" + agent);
    client.set("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", "100");
    client.set("mapreduce.job.maxtaskfailures.per.tracker", "100");
    return client;
  }
}
