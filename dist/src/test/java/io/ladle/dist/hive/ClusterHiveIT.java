package io.ladle.dist.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Loads a table on HDFS from a cluster whose nodes have no hive-site.xml, and loses a master. */
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterHiveIT {
  @Test
  void aSecondMasterFinishesWhatTheFirstToldTheMetastore(
      Distribution distribution, Cluster cluster, @TempDir Path folder) throws Exception {
    try (HiveJobs jobs = new HiveJobs(distribution, folder);
        MetastoreHold hold = new MetastoreHold(jobs.hive, "add_partitions", true);
        TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t AS SELECT i AS id, 'a/' || i % 2 AS k FROM generate_series(1, 4) g(i)");
      Files.writeString(
          folder.resolve("hive-site.xml"),
          "<configuration><property><name>hive.metastore.uris</name><value>%s</value></property></configuration>"
              .formatted(hold.address()));
      String job =
          HiveJobs.json(
              Jobs.jdbc(database, "`table`: `t`").replaceAll("^\\{|}$", ""),
              jobs.table("`partitionBy`: `k`, `path`: `/" + database.name() + "/t`"));

      try (Running ladle =
          distribution
              .job(folder, job)
              .with("HADOOP_CONF_DIR", cluster.confDir())
              .with("HIVE_CONF_DIR", folder)
              .start()) {
        ladle.awaitMoment("the partitions are added", hold::isHolding);
        cluster.applicationMasters().get(0).kill();
        ladle.finish().succeeded();
      }

      assertThat(jobs.ask("SELECT * FROM DB.t"))
          .containsExactlyInAnyOrder("1|a/1", "2|a/0", "3|a/1", "4|a/0");
      jobs.ask(
          "CREATE DATABASE %1$s_far LOCATION '%2$s/%1$s_far'"
              .formatted(jobs.database, cluster.configuration().get("fs.defaultFS")));
      assertThatThrownBy(
              () ->
                  jobs.run(
                      jobs.csv("a|1", ""),
                      "`type`: `hive`, `table`: `%s_far.t`, `path`: `%s/t`"
                          .formatted(jobs.database, folder)))
          .hasMessageContaining("this machine's disk");
      assertThat(cluster.filesUnder("/" + database.name()))
          .anyMatch(file -> file.contains("/t/k=a%2F1/part-"));
    }
  }
}
