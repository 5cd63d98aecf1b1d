package io.ladle.dist.neighbours;

import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Hive;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Neighbour;
import io.ladle.dist.harness.SecureCluster;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Commits to a metastore that requires Kerberos, from masters that have no ticket. */
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterMetastoreIT {
  private static final String ROWS = "SELECT i AS id FROM generate_series(1, 1000) g(i)";
  private static final Map<String, String> KERBEROS =
      Map.of(
          "hive.metastore.sasl.enabled", "true",
          "hive.metastore.kerberos.principal", "hive/localhost@LADLE.TEST");
  private static final String HIVE = "{\"type\": \"hive\", \"table\": \"plain\"}";

  /** This metastore has no tables for locks. */
  private static final String ICEBERG =
      """
      {"type": "iceberg", "table": "default.lake",
       "catalog": {"type": "hive", "table-default.engine.hive.lock-enabled": "false"}}""";

  private final Distribution distribution;
  private final SecureCluster cluster;
  @AutoClose private final TestDatabase database = TestDatabase.postgres();
  @TempDir private Path folder;

  ClusterMetastoreIT(Distribution distribution, SecureCluster cluster) {
    this.distribution = distribution;
    this.cluster = cluster;
  }

  @AfterEach
  void leaveTheClusterIdle() throws Exception {
    cluster.endApplications();
  }

  @Test
  void aHiveTableAndAnIcebergTableAreCommittedWithTokens() throws Exception {
    String query = Jobs.jdbc(database, "\"query\": \"" + ROWS + "\"");
    try (Hive hive = startMetastore()) {
      writeClientsSite(hive);

      assertThat(cluster.withoutLogin(preview(HIVE)).run().exited(1).err()).contains("Run kinit");
      cluster.withKeytab(ladle(job(query, HIVE, 1))).run().succeeded();
      cluster.withTicket(ladle(job(HIVE, ICEBERG, 1)), Duration.ofHours(1)).run().succeeded();

      String toCsv = job(ICEBERG, file(folder.toUri() + "out", "csv"));
      String inOneProcess = "{\"hadoop\": {\"mapreduce.framework.name\": \"local\"}, ";
      cluster.withKeytab(ladle(inOneProcess + toCsv.substring(1))).run().succeeded();
    }
    assertThat(Sql.inDuckDb(Sql.difference("FROM '" + folder + "/out/*.csv'", ROWS))).isZero();
  }

  private Hive startMetastore() {
    Map<String, String> settings = new HashMap<>(KERBEROS);
    settings.put("hive.metastore.kerberos.keytab.file", cluster.keytab("daemons").toString());
    settings.put("hive.metastore.warehouse.external.dir", "/warehouse");
    settings.put("hive.metastore.warehouse.dir", "/managed");
    return Hive.start(
        settings,
        "-Djava.security.krb5.conf=" + cluster.realm(),
        "-cp",
        cluster.confDir() + ":" + Neighbour.classPath("hive"));
  }

  /** It lies where only the client finds it. */
  private void writeClientsSite(Hive hive) throws IOException {
    Configuration site = new Configuration(false);
    KERBEROS.forEach(site::set);
    site.set("hive.metastore.uris", hive.metastore());
    try (OutputStream out = Files.newOutputStream(folder.resolve("hive-site.xml"))) {
      site.writeXml(out);
    }
  }

  private Command ladle(String job) throws IOException {
    return distribution.job(folder, job).with("HIVE_CONF_DIR", folder);
  }

  private Command preview(String source) throws IOException {
    Files.writeString(folder.resolve("preview.json"), job(source, file("file:///none", "csv")));
    return distribution.ladle(folder, "preview", "preview.json").with("HIVE_CONF_DIR", folder);
  }
}
