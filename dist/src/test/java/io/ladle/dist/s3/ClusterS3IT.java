package io.ladle.dist.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.S3Proxy.Fate;
import io.ladle.dist.harness.Shared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Writes to MinIO from a cluster that has neither S3A nor the client's variables. */
@ExtendWith(Shared.class)
@Tag("yarn")
@ResourceLock(Cluster.LOCK)
final class ClusterS3IT {
  @AutoClose private final Lake lake = new Lake();
  @TempDir private Path folder;

  ClusterS3IT() throws IOException {}

  @Test
  void theJobBringsJarsAndCredentialsAndOutlivesAMasterKilledInItsCommit(
      Distribution distribution, Cluster cluster) throws Exception {
    lake.put("in/1.csv", "id,day,name\n1,a,x\n");
    lake.put("in/2.csv", "id,day,name\n2,b,y\n");
    AtomicBoolean struck = new AtomicBoolean();
    lake.proxy.follow(
        (number, request) -> {
          if (request.puts(".manifest") && !struck.getAndSet(true)) {
            cluster.applicationMasters().get(0).kill();
            return Fate.REFUSE;
          }
          return Fate.PASS;
        });
    // The containers do not inherit the variable that turns the metadata service off.
    String quiet = "AWS_EC2_METADATA_DISABLED=true";
    String more =
        ", 'tasks': 2, 'hadoop': {'mapreduce.am.max-attempts': '2', 'mapreduce.admin.user.env': '%1$s', 'yarn.app.mapreduce.am.admin.user.env': '%1$s'}"
            .formatted(quiet);
    Outcome outcome =
        lake.minio
            .reach(distribution.job(folder, Lake.job(lake.at("in", ""), lake.at("t", ""), more)))
            .with("AWS_ENDPOINT_URL_S3", lake.proxy.endpoint())
            .with("HADOOP_CONF_DIR", cluster.confDir())
            .run()
            .succeeded();

    assertThat(struck).isTrue();
    assertThat(lake.read("t")).containsExactly("1,a,x", "2,b,y");
    lake.assertTidy("");
    assertThat(outcome.out() + outcome.err()).doesNotContain(lake.minio.secretKey());
    assertThat(cluster.files().stream().filter(this::holdsTheSecret))
        .isNotEmpty()
        .allMatch(file -> file.getFileName().toString().matches("container_tokens|.*\\.tokens"));
  }

  private boolean holdsTheSecret(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1)
          .contains(lake.minio.secretKey());
    } catch (IOException removed) {
      return false;
    }
  }
}
