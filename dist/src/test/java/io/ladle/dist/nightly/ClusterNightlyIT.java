package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.SecureCluster;
import io.ladle.dist.harness.Shared;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
class ClusterNightlyIT {
  @TempDir Path folder;

  @Test
  void manyTablesAreMergedIncrementallyAndVerifiedOnASecureClusterFromAKeytab(
      Distribution ladle, SecureCluster cluster) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      for (String table : List.of("a", "b")) {
        database.execute(
            "CREATE TABLE %s AS SELECT i AS id, 0 AS v FROM generate_series(1, 100) i"
                .formatted(table),
            "ALTER TABLE %s ADD PRIMARY KEY (id)".formatted(table));
      }
      String target = "/nightly/${table}";
      String job =
          Jobs.job(
              Jobs.jdbc(database, "\"tables\": \"*\", \"incremental\": \"v\""),
              "{\"type\": \"file\", \"path\": \""
                  + target
                  + "\", \"mode\": \"merge\"}, \"name\": \"nightly\"");
      String inOneProcess = "{\"hadoop\": {\"mapreduce.framework.name\": \"local\"}, ";
      cluster.withKeytab(ladle.job(folder, inOneProcess + job.substring(1))).run().succeeded();
      database.execute("UPDATE b SET v = 1 WHERE id <= 7");
      JsonNode report =
          cluster.withKeytab(ladle.job(folder, job, "--verify")).run().succeeded().json();
      assertThat(report.get("rowsWritten").asLong()).isEqualTo(7);
      assertThat(report.at("/verify/sinkRows").asLong()).isEqualTo(200);
      Path copy = cluster.download("/nightly/b", folder.resolve("b"));
      assertThat(
              InProcess.inDuckDb(
                  "SELECT count(*) || ' ' || sum(v) FROM '" + copy + "/part-*.parquet'"))
          .containsExactly("100 7");
    }
  }

  @Test
  void aMirrorAppliesTheChangesAndDeletesThatItsTasksRead(Distribution ladle, SecureCluster cluster)
      throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t AS SELECT i AS id, 0 AS v FROM generate_series(1, 100) i",
          "ALTER TABLE t ADD PRIMARY KEY (id)");
      String job =
          Jobs.job(
              Jobs.jdbc(database, "\"table\": \"t\", \"incremental\": \"v\""),
              Jobs.jdbc(database, "\"table\": \"copy\", \"create\": true, \"mode\": \"mirror\""));
      new InProcess().run(job);
      database.execute(
          "UPDATE t SET v = 1 WHERE id <= 7",
          "DELETE FROM t WHERE id > 97",
          "INSERT INTO t VALUES (0, 0)");

      JsonNode report = cluster.withKeytab(ladle.job(folder, job)).run().succeeded().json();

      assertThat(report.get("rowsRead").asLong()).isEqualTo(11);
      assertThat(report.get("rowsDeleted").asLong()).isEqualTo(3);
      String rows = "SELECT id || ' ' || v FROM %s ORDER BY id";
      assertThat(InProcess.column(database.connect(), rows.formatted("copy")))
          .isEqualTo(InProcess.column(database.connect(), rows.formatted("t")));
    }
  }
}
