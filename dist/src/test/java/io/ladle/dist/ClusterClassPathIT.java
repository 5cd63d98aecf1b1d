package io.ladle.dist;

import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.jdbc;
import static io.ladle.dist.harness.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.internal.s3.S3Shipment;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.VersionInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A job brings all that its containers need beside Hadoop. */
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterClassPathIT {
  /** The command line, its code generator and logging, and annotations. */
  private static final Set<String> CLIENT_ONLY =
      Set.of(
          "framework-cli",
          "sqoop",
          "picocli",
          "javapoet",
          "slf4j-jdk14",
          "log4j-over-slf4j",
          "jspecify",
          "error_prone_annotations");

  private final Distribution distribution;
  private final Cluster cluster;
  @TempDir private Path folder;

  ClusterClassPathIT(Distribution distribution, Cluster cluster) {
    this.distribution = distribution;
    this.cluster = cluster;
  }

  @Test
  void theClusterHasNoDriverNoLadleAndOlderLibraries() {
    assertThat(cluster.jars().toFile().list())
        .noneMatch(jar -> jar.matches("(?i).*(jdbc|postgres|mysql|mariadb|^h2|pf4j|parquet).*"))
        .noneMatch(jar -> jar.matches("(framework|dialect|test-cluster).*"))
        .contains("avro-1.11.5.jar", "jackson-databind-2.14.3.jar");
  }

  @Test
  void aFileInARareCodecLoadsIntoMysqlSinceEveryLibraryReachesTheTasks() throws Exception {
    Path local = folder.resolve("in.parquet");
    Sql.runInDuckDb(
        "COPY (SELECT i AS id, sha256(i::text) AS note FROM range(1000) r(i)) TO '%s' (CODEC brotli)"
            .formatted(local));
    FileSystem.get(cluster.configuration())
        .copyFromLocalFile(
            new org.apache.hadoop.fs.Path(local.toUri()),
            new org.apache.hadoop.fs.Path("/brotli.parquet"));
    try (TestDatabase database = TestDatabase.mysql()) {
      String sink = jdbc(database, "\"table\": \"t\", \"create\": true");

      distribution
          .job(folder, job(file("/brotli.parquet", "parquet"), sink, 1))
          .with("HADOOP_CONF_DIR", cluster.confDir())
          .run()
          .succeeded();

      String counts =
          "SELECT CONCAT_WS(' ', COUNT(*), COUNT(DISTINCT id), SUM(note = SHA2(id, 256))) FROM t";
      assertThat(Sql.text(database, counts)).isEqualTo("1000 1000 1000");
    }
    // Another release of Hadoop does not need all that the client holds for its own.
    assumingThat(
        Files.exists(cluster.jars().resolve("hadoop-common-" + VersionInfo.getVersion() + ".jar")),
        this::assertThatEveryLibraryReachedTheTasks);
  }

  private void assertThatEveryLibraryReachedTheTasks() throws IOException {
    try (Stream<Path> lib = Files.list(distribution.home().resolve("lib"));
        Stream<Path> clusters = Files.list(cluster.jars())) {
      Set<String> unreachable = libraries(lib);
      unreachable.removeAll(libraries(clusters));
      unreachable.removeAll(libraries(cluster.files().stream()));
      // These travel only with a job that names S3.
      Configuration onS3 = new Configuration(false);
      onS3.set("place", "s3://bucket");
      unreachable.removeAll(libraries(S3Shipment.jarsFor(onS3).stream()));
      assertThat(unreachable).as("neither shipped nor on the cluster").isSubsetOf(CLIENT_ONLY);
    }
  }

  @AfterEach
  void leaveTheClusterIdle() throws Exception {
    cluster.endApplications();
  }

  /** The jars' names, without their versions. */
  private static Set<String> libraries(Stream<Path> files) {
    return new TreeSet<>(
        files
            .map(file -> file.getFileName().toString())
            .filter(name -> name.endsWith(".jar"))
            .map(name -> name.replaceFirst("-[0-9].*", ""))
            .toList());
  }
}
