package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The settings that the peers on the JVM share. */
final class Tuning {

  static final int FETCH_ROWS = 10_000;
  static final int BATCH_ROWS = 10_000;

  private Tuning() {}

  /** The throughput collector, and the heap that Hadoop and Spark give a client by default. */
  static List<String> jvm(Path folder) {
    return List.of("-XX:+UseParallelGC", "-Xmx1g", "-Djava.io.tmpdir=" + folder);
  }

  /** Without it, Hadoop and Sqoop fail in silence. */
  static String logging() {
    return "-Dlog4j.configuration=" + Tuning.class.getResource("log4j.properties");
  }

  /** By default, Hadoop's local runner runs one task at a time and looks every 5 s for the end. */
  static List<String> localRunner(Path folder) {
    return List.of(
        "-Dmapreduce.local.map.tasks.maximum=" + Trial.TASKS,
        "-Dmapreduce.client.completion.pollinterval=20",
        "-Dmapreduce.client.progressmonitor.pollinterval=20",
        "-Dmapreduce.fileoutputcommitter.algorithm.version=2",
        "-Dio.file.buffer.size=65536",
        "-Dhadoop.tmp.dir=" + folder.resolve("hadoop"),
        "-Dmapreduce.jobtracker.staging.root.dir=" + folder.resolve("staging"));
  }

  /** This Java, with the peer's jars and the jobs written for the peers. */
  static Command java(Tools tools, Tool peer, Path folder) throws IOException {
    String classes = System.getProperty("java.class.path").replaceFirst(":.*", "");
    return Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
        .and("-cp", tools.classPath(peer) + ":" + classes)
        .andAll(jvm(folder));
  }
}
