package io.ladle.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.Source;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.plugin.ConnectorFactory;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;

/** What a plugin's connector is given, as one of its tasks sees it. */
class ConnectorContextTest {

  private final List<ConnectorContext> given = new CopyOnWriteArrayList<>();

  private final class Factory implements ConnectorFactory {
    @Override
    public String name() {
      return "numbers";
    }

    @Override
    public String description() {
      return "Counts";
    }

    @Override
    public Optional<Source<?, ?>> source(ConnectorContext context) {
      Numbers numbers = new Numbers();
      numbers.hook = (number, task) -> given.add(context);
      return Optional.of(numbers);
    }
  }

  private ConnectorContext run(Engine engine, String hadoop) {
    given.clear();
    engine.run(
        engine.parse(
            "{'source': {'type': 'numbers', 'rows': 1}, 'sink': {'type': 'shelf'}, 'tasks': 1, 'hadoop': {%s}}"
                .formatted(hadoop)
                .replace('\'', '"')));
    return given.get(0);
  }

  private Engine engine(Configuration site) {
    return new Engine(site, Extensions.of(new Factory(), new Shelf()));
  }

  @Test
  void aJobsPropertiesLieOverTheSitesForThatJobAlone() {
    Configuration site = new Configuration();
    site.set("acme.region", "north");
    site.set("acme.bucket", "shared");
    Engine engine = engine(site);

    ConnectorContext own = run(engine, "'acme.bucket': 'mine', 'acme.secret': 'hush-hush'");

    assertThat(own.hadoopProperty("acme.region")).contains("north");
    assertThat(own.hadoopProperty("acme.bucket")).contains("mine");
    assertThat(own.hadoopProperty("acme.secret")).contains("hush-hush");
    assertThat(own.hadoopProperty("acme.absent")).isEmpty();
    assertThat(run(engine, "").hadoopProperty("acme.bucket")).contains("shared");
  }

  @Test
  void eachTemporaryFolderIsNewAndPrivateAndOutlivesTheNext() throws IOException {
    ConnectorContext context = run(engine(new Configuration()), "");
    Path first = context.temporaryFolder();
    Files.writeString(first.resolve("spool"), "rows");
    Path second = context.temporaryFolder();
    try {
      assertThat(second.resolve("spool")).doesNotExist();
      assertThat(first.resolve("spool")).hasContent("rows");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(second)))
          .isEqualTo("rwx------");
    } finally {
      FileUtil.fullyDelete(first.toFile());
      FileUtil.fullyDelete(second.toFile());
    }
  }
}
