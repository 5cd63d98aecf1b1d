package io.ladle.dist.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.Ladle;
import io.ladle.api.job.JobSpec;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Shared;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a job takes from hive-site.xml. It needs no metastore. */
@ExtendWith(Shared.class)
final class HiveSiteIT {
  @AutoClose private final Ladle ladle;
  @TempDir private Path folder;

  HiveSiteIT(Distribution distribution) throws IOException {
    ladle =
        Ladle.openWithOnly(new Configuration(), List.of(distribution.home().resolve("plugins")));
  }

  @Test
  void theAddressAndTheClientsSettingsTravelButNoPassword() throws IOException {
    Map<String, String> site =
        Map.of(
            "hive.metastore.uris", "thrift://127.0.0.1:1,thrift://127.0.0.1:2",
            "hive.metastore.sasl.enabled", "true",
            "hive.metastore.truststore.password", "secret",
            "javax.jdo.option.ConnectionPassword", "secret");

    assertThat(parse(site).sink().options().asMap())
        .containsEntry("metastore", site.get("hive.metastore.uris"))
        .containsEntry("properties", Map.of("hive.metastore.sasl.enabled", "true"));
  }

  @Test
  void aFileWithNoAddressIsRefused() {
    assertThatThrownBy(
            () -> parse(Map.of("javax.jdo.option.ConnectionURL", "jdbc:derby:metastore")))
        .hasMessageContaining("$.sink.metastore: no metastore is known");
  }

  private JobSpec parse(Map<String, String> properties) throws IOException {
    Configuration site = new Configuration(false);
    properties.forEach(site::set);
    Path file = folder.resolve("hive-site.xml");
    try (OutputStream out = Files.newOutputStream(file)) {
      site.writeXml(out);
    }
    return ladle.parse(
        HiveJobs.json(
            "`type`: `file`, `path`: `in.csv`",
            "`type`: `hive`, `table`: `t`, `site`: `" + file + "`"),
        Map.of());
  }
}
