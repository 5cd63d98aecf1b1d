package io.ladle.internal.program;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.spec.Setting;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.security.Credentials;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The properties that set a connector's keys, which are known only by their declarations. */
final class EndpointTest {

  private final Configuration hadoop = new Configuration(false);
  private final JobProperties properties = new JobProperties(hadoop, List.of(new Credentials()));
  private final Setting setting = new Engine(hadoop, Extensions.of()).setting(Map.of());
  private final Endpoint input = new DbInput();

  @BeforeEach
  void readATable() {
    hadoop.set(DBConfiguration.INPUT_TABLE_NAME_PROPERTY, "t");
  }

  @Test
  void commasPartTheItemsOfListsAndStayInText() {
    hadoop.set("ladle.source.columns", "a, b");
    hadoop.set("ladle.source.split.by", "b,a");
    hadoop.set("ladle.source.split.strategy", "range");
    hadoop.set("ladle.source.where", "a IN (1,2)");

    assertThat(input.overlaid(properties, setting))
        .containsEntry("table", "t")
        .containsEntry("columns", List.of("a", "b"))
        .containsEntry("split", Map.of("by", List.of("b", "a"), "strategy", "range"))
        .containsEntry("where", "a IN (1,2)");
  }

  @Test
  void secretsLeaveTheConfigurationAndStillReachTheSource() {
    hadoop.set("ladle.source.url", "jdbc:x://host/db?key=hunter2");
    hadoop.set("ladle.source.properties.sslkey", "hunter2");
    hadoop.set("ladle.source.where", "a > 0");
    hadoop.set("ladle.sink.url", "jdbc:x://host/db?password=hunter2");
    hadoop.set("ladle.sink.apiToken", "hunter2");
    hadoop.set(DBConfiguration.PASSWORD_PROPERTY, "hunter2");
    Map<String, Object> before = input.overlaid(properties, setting);

    input.hideSecrets(properties, setting);

    assertThat(hadoop).noneMatch(property -> property.getValue().contains("hunter2"));
    assertThat(hadoop.get("ladle.source.where")).isEqualTo("a > 0");
    assertThat(input.overlaid(properties, setting)).isEqualTo(before);
  }
}
