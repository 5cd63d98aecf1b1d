package io.ladle.internal.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.transform.Transform;
import io.ladle.internal.engine.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which plugins a job loads, and which it would take to a cluster. */
class LoadOnDemandTest {

  /** Takes its name and URL prefix from its jar, and leaves a file when it is made. */
  public abstract static class Marked {
    private final String[] lines;

    Marked() throws IOException {
      try (InputStream in =
          Thread.currentThread().getContextClassLoader().getResourceAsStream("about")) {
        lines = new String(in.readAllBytes(), UTF_8).split("\n", -1);
      }
      Files.createFile(Path.of(lines[1]));
    }

    public String name() {
      return lines[0];
    }

    public String description() {
      return lines[1];
    }
  }

  public static final class ATransform extends Marked implements Transform {
    public ATransform() throws IOException {}

    @Override
    public List<Option<?>> options() {
      return List.of();
    }

    @Override
    public Optional<Step> bind(Options options, Schema input, Problems problems) {
      return Optional.empty();
    }
  }

  public static final class ADialect extends Marked implements Dialect {
    public ADialect() throws IOException {}

    @Override
    public List<String> urlPrefixes() {
      return List.of("jdbc:" + name() + ":");
    }

    @Override
    public Connector connector() {
      throw new UnsupportedOperationException();
    }

    @Override
    public SqlSyntax syntax() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Catalog catalog() {
      throw new UnsupportedOperationException();
    }

    @Override
    public TypeMapping types() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Paging paging() {
      throw new UnsupportedOperationException();
    }
  }

  @TempDir Path user;
  @TempDir Path installed;
  @TempDir Path marks;

  private void plugin(Path folder, String id, Class<?> extension, String name, String provides)
      throws IOException {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.putValue("Plugin-Id", id);
    main.putValue("Plugin-Version", "1.0.0");
    if (!provides.isEmpty()) {
      main.putValue("Plugin-Provides", provides);
    }
    try (JarOutputStream out =
        new JarOutputStream(Files.newOutputStream(folder.resolve(id + ".jar")), manifest)) {
      for (Class<?> type : List.of(Marked.class, extension)) {
        String file = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(file));
        Resources.copy(Resources.getResource(file), out);
      }
      out.putNextEntry(new JarEntry("META-INF/extensions.idx"));
      out.write(extension.getName().getBytes(UTF_8));
      out.putNextEntry(new JarEntry("about"));
      out.write((name + "\n" + marks.resolve(id)).getBytes(UTF_8));
    }
  }

  private Plugins open() throws IOException {
    return new Plugins(List.of(user, installed));
  }

  private List<String> loaded() throws IOException {
    try (Stream<Path> files = Files.list(marks)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static List<String> shipped(Extensions extensions) {
    return extensions.usedPlugins().stream().map(PluginJar::id).toList();
  }

  private static String job(String transform) {
    return """
    {"source": {"type": "file", "path": "in.csv"}, "transforms": [{"type": "%s"}],
     "sink": {"type": "file", "path": "out"}}"""
        .formatted(transform);
  }

  @Test
  void aJobLoadsOnlyWhatItNamesAndASlipIsAnsweredFromAll() throws IOException {
    plugin(user, "a", ADialect.class, "old", "");
    plugin(installed, "b", ATransform.class, "lower", "transform=lower,format=x,extension=.x");
    plugin(installed, "c", ATransform.class, "upper", "transform=upper");
    plugin(installed, "d", ATransform.class, "reverse", "");

    try (Plugins plugins = open()) {
      Engine engine = new Engine(new Configuration(), plugins);
      engine.parse(job("UPPER"));
      assertThat(loaded()).containsExactly("c");
      assertThat(plugins.started()).extracting(PluginJar::id).containsExactly("c");

      assertThatThrownBy(() -> engine.parse(job("revers")))
          .hasMessageContaining("did you mean \"reverse\"");
      Extensions next = engine.setting(Map.of()).extensions();
      assertThat(next.named(Transform.class, "reverse")).isPresent();
      assertThat(shipped(next)).containsExactly("d");
    }
  }

  @Test
  void anEarlierPluginOverridesAndALongerPrefixWinsThoughTheirManifestsDoNotSay()
      throws IOException {
    plugin(user, "mine", ADialect.class, "a", "");
    plugin(installed, "a", ADialect.class, "a", "dialect=a, url=jdbc:a:");
    plugin(installed, "b", ADialect.class, "b", "dialect=b, url=jdbc:b:");
    plugin(installed, "longer", ADialect.class, "a:x", "");

    try (Plugins plugins = open()) {
      for (Map.Entry<String, String> url :
          Map.of("jdbc:a:db", "mine", "jdbc:a:x:db", "longer").entrySet()) {
        Extensions extensions = plugins.extensions();
        assertThat(extensions.dialectOf(url.getKey()).map(Dialect::description))
            .contains(marks.resolve(url.getValue()).toString());
        assertThat(shipped(extensions)).containsExactly(url.getValue());
      }
      assertThat(loaded()).containsExactly("longer", "mine");
    }
  }

  @Test
  void aManifestThatLeavesSomethingOutIsAFault() throws IOException {
    plugin(installed, "a", ADialect.class, "a", "dialect=a");

    try (Plugins plugins = open()) {
      assertThat(plugins.extensions().dialectOf("jdbc:a:db")).isEmpty();
      assertThat(plugins.extensions().faultNote())
          .endsWith("a.jar must add to its Plugin-Provides: url=jdbc:a:");
    }
  }
}
