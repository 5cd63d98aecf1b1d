package io.ladle.dist.embedding;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.SecureCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs {@code RegionTotals} by the lines in the manual, with nothing but the cluster's jars. */
final class HadoopJar {
  /** What Hadoop's own script, which is in no jar, does for {@code hadoop jar}. */
  private static final String HADOOP =
      """
      hadoop() {
        shift
        own="$HADOOP_CONF_DIR:$HADOOP_JARS/*"
        if [ -n "$HADOOP_USER_CLASSPATH_FIRST" ]; then
          classpath=$HADOOP_CLASSPATH:$own
        else
          classpath=$own:$HADOOP_CLASSPATH
        fi
        exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \\
          "-Djava.security.krb5.conf=$KRB5_CONFIG" -cp "$classpath" org.apache.hadoop.util.RunJar "$@"
      }
      """;

  private HadoopJar() {}

  /** The command, which still lacks a login, {@code DB_URL} and the account. */
  static Command byTheManual(Distribution ladle, SecureCluster cluster, Path folder)
      throws IOException {
    Examples.jar(
        folder.resolve("embedding.jar"),
        Path.of("../examples/embedding/src/main/java/com/example/embedding/RegionTotals.java"),
        Examples.libraries(ladle));
    String lines =
        Files.readString(ladle.home().resolve("docs/reference/mapreduce.md"))
            .split("## Running with hadoop jar")[1]
            .split("```(sh)?")[1]
            .replace("-D ladle.", "-D mapreduce.map.speculative=false -D ladle.");
    return new Command(folder, "sh", "-c", HADOOP + lines)
        .with("LADLE_HOME", ladle.home())
        .with("HADOOP_JARS", cluster.jars());
  }
}
