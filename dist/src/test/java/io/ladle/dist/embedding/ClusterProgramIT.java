package io.ladle.dist.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.From;
import io.ladle.Ladle;
import io.ladle.To;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Container;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Gate;
import io.ladle.dist.harness.MarkedAccount;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.SecureCluster;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.mapred.LadleInputFormat;
import io.ladle.mapred.LadleOutputFormat;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Programs on YARN, whose containers have nothing of Ladle's but what each job brings. */
@Tag("slow")
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterProgramIT {
  private static final String STAGING_TABLES =
      "pg_class WHERE relkind = 'r' AND relname LIKE 'ladle%' AND relname <> 'ladle_runs'";

  private final Cluster cluster;
  private final SecureCluster secure;
  @AutoClose private final TestDatabase database = TestDatabase.postgres();
  @TempDir private Path folder;

  ClusterProgramIT(Cluster cluster, SecureCluster secure) {
    this.cluster = cluster;
    this.secure = secure;
    database.execute(
        "CREATE TABLE orders(id int PRIMARY KEY, region text, amount numeric(9,2))",
        "INSERT INTO orders SELECT g, 'r' || g % 50, g / 100.0 FROM generate_series(1, 5000) g",
        "CREATE TABLE totals(region text, total numeric(12,2))",
        "ANALYZE");
  }

  @AfterEach
  void leaveTheClusterIdle() throws Exception {
    cluster.endApplications();
    secure.endApplications();
  }

  @Test
  void underHadoopJarWithKerberosAReducerKilledAfterItsOwnCommitAndAKilledMasterAddNoRow(
      Distribution ladle) throws Exception {
    try (MarkedAccount account = new MarkedAccount(database);
        Gate staging = new Gate(database, "staging");
        Gate applying = new Gate(database, "applying")) {
      database.execute(
          "GRANT ALL ON SCHEMA public TO " + account.user(),
          "GRANT ALL ON totals TO " + account.user(),
          """
          CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS
          $$ BEGIN EXECUTE format('SELECT public.%I()', TG_ARGV[0]); RETURN NEW; END $$;
          CREATE TRIGGER applying BEFORE INSERT ON totals EXECUTE FUNCTION pass_gate('applying');
          CREATE FUNCTION gate_staging() RETURNS event_trigger LANGUAGE plpgsql AS $$
          DECLARE created text;
          BEGIN
            FOR created IN SELECT object_identity FROM pg_event_trigger_ddl_commands()
                WHERE object_type = 'table' AND object_identity NOT LIKE '%ladle_runs' LOOP
              EXECUTE 'CREATE CONSTRAINT TRIGGER staging AFTER INSERT ON ' || created
                || ' INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass_gate(''staging'')';
            END LOOP;
          END $$;
          CREATE EVENT TRIGGER gate_staging ON ddl_command_end
          WHEN TAG IN ('CREATE TABLE', 'CREATE TABLE AS') EXECUTE FUNCTION gate_staging()
          """);
      try (Running program =
          secure
              .withTicket(HadoopJar.byTheManual(ladle, secure, folder), Duration.ofHours(1))
              .with("DB_URL", database.url())
              .with("DB_USER", account.user())
              .with("DB_PASSWORD", account.password())
              .start()) {
        program.awaitMoment("both reducers commit", () -> staging.waiting() == 2);
        Container reducer =
            secure.attempts().stream()
                .filter(container -> container.attempt().contains("_r_"))
                .findFirst()
                .orElseThrow();
        reducer.freeze();
        staging.open();
        program.awaitMoment("their rows are committed", () -> stagedRows() == 50);
        reducer.kill();

        program.awaitMoment("the job publishes", () -> applying.waiting() > 0);
        assertThat(stagedRows()).isGreaterThan(50);
        assertThat(count("totals")).isZero();
        assertThat(
                account.foundIn(
                    secure.files().stream()
                        .filter(
                            file ->
                                file.toString().matches(".*(\\.xml|job\\.split|log|stderr|stdout)"))
                        .toList()))
            .isEmpty();
        secure.applicationMasters().get(0).kill();
        applying.open();

        assertThat(program.finish().succeeded().err()).doesNotContain(account.password());
      }
      String sums = "SELECT region, sum(amount) FROM orders GROUP BY region";
      assertThat(Sql.number(database, Sql.difference("TABLE totals", sums))).isZero();
      assertThat(count(STAGING_TABLES)).isZero();
    }
  }

  /** Each of these jobs finds its dialect on this JVM's class path. */
  @Test
  void aBuiltJobAndAMapredJobTakeTheirDialectFromTheClassPath() throws Exception {
    try (Ladle ladle = Ladle.open(cluster.configuration())) {
      From orders = From.table(LocalJobs.address(database), "orders").columns("region", "amount");
      ladle.run(ladle.job(orders, To.files("/programs/orders")).tasks(1).build());
    }
    JobConf job = mapOnly();
    LadleInputFormat.setInput(job, From.files("/programs/orders"));
    LadleOutputFormat.setOutput(
        job,
        To.table(LocalJobs.address(database), "copy").create(),
        Schema.of(new Column("region", DataType.STRING), new Column("amount", DataType.NUMERIC)));

    JobClient.runJob(job);

    String orders = "SELECT region, amount FROM orders";
    assertThat(Sql.number(database, Sql.difference("TABLE copy", orders))).isZero();
  }

  @Test
  void anInputAloneIsShippedAndItsSnapshotIsLetGoWhenTheApplicationIsKilled() throws Exception {
    try (Gate reading = new Gate(database, "reading")) {
      JobConf job = mapOnly();
      job.setInt("ladle.tasks", 1);
      FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path("/programs/text"));
      LadleInputFormat.setInput(
          job, From.query(LocalJobs.address(database), "SELECT reading() AS n"));
      try (JobClient client = new JobClient(job)) {
        client.submitJob(job);
      }
      Await.until("the map reads", () -> reading.waiting() > 0);
      assertThat(
              count(
                  "pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'"))
          .isOne();

      cluster.endApplications();
    }

    LocalJobs.awaitNoConnections(database);
  }

  private JobConf mapOnly() {
    JobConf job = new JobConf(cluster.configuration());
    job.setNumReduceTasks(0);
    job.setSpeculativeExecution(false);
    return job;
  }

  private long stagedRows() throws SQLException {
    return count(Sql.text(database, "SELECT oid::regclass FROM " + STAGING_TABLES));
  }

  private long count(String from) throws SQLException {
    return Sql.number(database, "SELECT count(*) FROM " + from);
  }
}
