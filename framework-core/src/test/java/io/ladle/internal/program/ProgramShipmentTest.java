package io.ladle.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.transform.Transform;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.plugin.Plugins;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which plugins go to a cluster with a program. No cluster is asked. */
final class ProgramShipmentTest {

  /** Takes its name from its jar. */
  public static final class Named implements Transform {
    private final String name;

    public Named() throws IOException {
      try (InputStream in =
          Thread.currentThread().getContextClassLoader().getResourceAsStream("name")) {
        name = new String(in.readAllBytes(), UTF_8);
      }
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return name;
    }

    @Override
    public List<Option<?>> options() {
      return List.of();
    }

    @Override
    public Optional<Step> bind(Options options, Schema input, Problems problems) {
      return Optional.empty();
    }
  }

  @TempDir Path installed;
  @TempDir Path jobFolder;

  private void install(String id) throws IOException {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.putValue("Plugin-Id", id);
    main.putValue("Plugin-Version", "1.0.0");
    main.putValue("Plugin-Provides", "transform=" + id);
    try (JarOutputStream out =
        new JarOutputStream(Files.newOutputStream(installed.resolve(id + ".jar")), manifest)) {
      String file = Named.class.getName().replace('.', '/') + ".class";
      out.putNextEntry(new JarEntry(file));
      Resources.copy(Resources.getResource(file), out);
      out.putNextEntry(new JarEntry("META-INF/extensions.idx"));
      out.write(Named.class.getName().getBytes(UTF_8));
      out.putNextEntry(new JarEntry("name"));
      out.write(id.getBytes(UTF_8));
    }
  }

  private Plugins needing(String... names) throws IOException {
    Plugins plugins = new Plugins(List.of(installed));
    for (String name : names) {
      assertThat(plugins.extensions().named(Transform.class, name)).isPresent();
    }
    return plugins;
  }

  /** The name under which an archive is unpacked, and what it holds. */
  private static String contents(String archive) throws IOException {
    URI uri = URI.create(archive);
    try (ZipFile zip = new ZipFile(uri.getPath())) {
      return uri.getFragment() + zip.stream().map(ZipEntry::getName).toList();
    }
  }

  @Test
  void eachSideShipsOnlyThePluginsThatItNeedsAndThatAreNotOnTheirWay() throws IOException {
    for (String id : List.of("both", "input", "output", "unused")) {
      install(id);
    }
    Configuration job = new Configuration();
    job.set("mapreduce.framework.name", "yarn");
    job.set(MRJobConfig.MAPREDUCE_JOB_DIR, jobFolder.toUri().toString());

    try (Plugins output = needing("both", "output");
        Plugins input = needing("both", "input")) {
      ProgramShipment.addTo(job, output, Extensions.of());
      ProgramShipment.upload(job, input, Extensions.of());
      ProgramShipment.upload(job, input, Extensions.of());
    }

    assertThat(contents(job.get("tmparchives")))
        .isEqualTo("ladle-plugins[0000-both.jar, 0001-output.jar]");
    assertThat(job.getStrings(MRJobConfig.CACHE_ARCHIVES)).hasSize(1);
    assertThat(contents(job.get(MRJobConfig.CACHE_ARCHIVES)))
        .isEqualTo("ladle-plugins-1[0000-input.jar]");
    assertThat(job.get("tmpjars")).contains("guava");
    assertThat(job.get(MRJobConfig.CLASSPATH_FILES)).as("jars that go a second time").isNull();
  }
}
