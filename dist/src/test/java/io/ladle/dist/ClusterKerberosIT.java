package io.ladle.dist;

import static io.ladle.dist.harness.Jobs.calling;
import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.jdbc;
import static io.ladle.dist.harness.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Gate;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.SecureCluster;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Logs in to a secure cluster, or fails to. */
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterKerberosIT {
  private static final String ROWS = "SELECT i AS id FROM generate_series(1, 20000) g(i)";

  private final Distribution distribution;
  private final SecureCluster cluster;
  @AutoClose private final TestDatabase database = TestDatabase.postgres();
  @TempDir private Path folder;

  ClusterKerberosIT(Distribution distribution, SecureCluster cluster) {
    this.distribution = distribution;
    this.cluster = cluster;
    database.execute("CREATE TABLE t AS " + ROWS, "ALTER TABLE t ADD PRIMARY KEY (id)", "ANALYZE");
  }

  @AfterEach
  void leaveTheClusterIdle() throws Exception {
    cluster.endApplications();
  }

  @Test
  void aMissingOrExpiredTicketAndAWrongKeytabAreEachNamedWithTheWayOn() throws Exception {
    Duration life = Duration.ofSeconds(2);
    Command late = cluster.withTicket(export(), life);
    Instant expiry = Instant.now().plus(life);

    assertThat(refusal(cluster.withoutLogin(export())))
        .contains("no-ticket holds no ticket", "Run kinit", "KRB5KEYTAB");
    assertThat(refusal(cluster.withKeytab(export()).with("KRB5PRINCIPAL", "etl")))
        .contains("cannot log in", "kinit -kt " + cluster.keytab("brief") + " etl");
    Await.until("the ticket has expired", () -> Instant.now().isAfter(expiry));
    assertThat(refusal(late)).contains("has expired", "Run kinit");
  }

  @Test
  void aPreviewNeedsATicketOnlyIfItReadsTheCluster() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id\n7\n");

    assertThat(preview(folder.toUri() + "in.csv").run().succeeded().out()).contains("7");
    assertThat(refusal(preview("/in.csv"))).contains("Run kinit");
  }

  /**
   * The two maps fit on no one node. The client drops each connection that it has used, and after
   * the master's death it must ask the resource manager for the next.
   */
  @Test
  void aJobOnTwoNodesOutlivesItsTicketAndItsMaster() throws Exception {
    String job =
        """
        {"source": %s, "sink": %s, "tasks": 2, "hadoop": {
          "ipc.client.connection.maxidletime": "100",
          "mapreduce.map.memory.mb": "5120", "mapreduce.map.java.opts": "-Xmx256m"}}
        """
            .formatted(
                jdbc(database, calling("halfway", "t", "5000, 15000")), file("/outlived/t", "csv"));
    Duration life = Duration.ofSeconds(40);
    try (Gate halfway = new Gate(database, "halfway");
        Running ladle = cluster.withTicket(distribution.job(folder, job), life).start()) {
      Instant expiry = Instant.now().plus(life);
      ladle.awaitMoment("both tasks are halfway", () -> halfway.waiting() == 2);
      ladle.awaitMoment("the ticket has expired", () -> Instant.now().isAfter(expiry));
      cluster.applicationMasters().get(0).kill();
      halfway.open();

      assertThat(ladle.finish().succeeded().json().get("warnings")).isEmpty();
    }
    Path copy = cluster.download("/outlived", folder.resolve("copy"));
    assertThat(copy.toFile().list()).containsExactly("t");
    assertThat(Sql.inDuckDb(Sql.difference("FROM '" + copy + "/t/*.csv'", ROWS))).isZero();
    assertThat(cluster.filesUnder("/staging/etl")).noneMatch(file -> file.contains("/ladle-owner"));
  }

  @Test
  void aReduceThatFailsInHadoopsShuffleShowsItsCause() throws Exception {
    String job =
        """
        {"source": %s, "sink": {"type": "file", "path": "/unmerged/t", "mode": "merge"}, "tasks": 1,
         "hadoop": {"mapreduce.reduce.shuffle.input.buffer.percent": "2",
                    "mapreduce.reduce.maxattempts": "1"}}
        """
            .formatted(jdbc(database, "\"table\": \"t\""));

    assertThat(refusal(cluster.withTicket(distribution.job(folder, job), Duration.ofHours(1))))
        .contains(
            "a reduce task failed",
            "mapreduce.reduce.shuffle.input.buffer.percent",
            "yarn logs -applicationId application_");
    assertThat(cluster.filesUnder("/unmerged")).isEmpty();
  }

  private Command export() throws IOException {
    return distribution.job(folder, job(jdbc(database, "\"table\": \"t\""), file("/none", "csv")));
  }

  private Command preview(String path) throws IOException {
    Files.writeString(
        folder.resolve("preview.json"),
        job(file(path, "csv"), file(folder.toUri() + "out", "csv")));
    return cluster.withoutLogin(distribution.ladle(folder, "preview", "preview.json"));
  }

  private static String refusal(Command command) throws Exception {
    String message = command.run().exited(1).err();
    assertThat(message).doesNotContain("\tat ");
    return message;
  }
}
