package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.MarkedAccount;
import io.ladle.dist.harness.Shared;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The plugin travels to YARN with its libraries, and its catalog's password only as a secret. */
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterIcebergIT {
  @AutoClose private final TestDatabase database = TestDatabase.postgres();
  @TempDir private Path folder;

  @Test
  void theMasterCommitsWhatTheTasksWroteToHdfs(Distribution distribution, Cluster cluster)
      throws Exception {
    try (MarkedAccount account = new MarkedAccount(database)) {
      database.execute("GRANT CREATE ON SCHEMA public TO " + account.user());
      String table =
          """
          {"type": "iceberg", "table": "db.t", "catalog": {"type": "jdbc", "uri": "%s",
           "jdbc.user": "%s", "jdbc.password": "${env:SECRET}", "warehouse": "%s/lake"}"""
              .formatted(
                  database.url(), account.user(), cluster.configuration().get("fs.defaultFS"));
      String load =
          Jobs.job(
              Jobs.jdbc(
                  database,
                  "\"query\": \"SELECT * FROM (VALUES (1, 'old'), (2, 'b'), (1, 'a')) x(id, v)\""),
              table + ", \"mode\": \"upsert\", \"key\": \"id\"}");
      distribution
          .job(folder, load)
          .with("HADOOP_CONF_DIR", cluster.confDir())
          .with("SECRET", account.password())
          .run()
          .succeeded();
      assertThat(account.foundIn(cluster.files()))
          .isNotEmpty()
          .allMatch(file -> file.getFileName().toString().matches("container_tokens|.*\\.tokens"));

      distribution
          .job(
              folder,
              Jobs.job(
                  table + "}", Jobs.file("out.csv", "csv").replace("}", ", \"single\": true}")))
          .with("SECRET", account.password())
          .run()
          .succeeded();
    }
    assertThat(Files.readAllLines(folder.resolve("out.csv"))).containsExactly("id,v", "2,b", "1,a");
  }
}
