package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./ladle}, in a small tree with a stand-in for Maven. */
final class RootLauncherTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo "maven ran"
      [ ! -e core/src/main/Broken.java ] || exit 1
      mkdir -p dist/target/new/bin
      printf '#!/bin/sh\\necho "ran $*"\\n' > dist/target/new/bin/ladle
      chmod +x dist/target/new/bin/ladle
      tar -czf dist/target/ladle-1.tar.gz -C dist/target new
      """;

  @TempDir private Path root;

  @BeforeEach
  void layOutTheTree() throws IOException {
    Files.createDirectories(root.resolve("core/src/main"));
    for (String name : List.of("LICENSE", "pom.xml", "core/pom.xml", "core/src/main/A.java")) {
      Files.createFile(root.resolve(name));
    }
    Files.copy(Path.of("../ladle"), root.resolve("ladle"), StandardCopyOption.COPY_ATTRIBUTES);
    assertThat(Files.writeString(root.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();
  }

  @Test
  void buildsOnlyWhenMissingOrStaleAndKeepsTheBuildOffStandardOutput() throws Exception {
    Outcome first = ladle();
    assertThat(first.out()).isEqualTo("ran a b\n");
    assertThat(first.err()).contains("maven ran");
    assertThat(ladle()).isEqualTo(new Outcome(0, "ran a b\n", ""));

    Path source = root.resolve("core/src/main/A.java");
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(ladle().err()).as("after an edit").contains("maven ran");

    Files.delete(source);
    assertThat(ladle().err()).as("after a deletion").contains("maven ran");
  }

  @Test
  void aFailedBuildDoesNotRunTheOldDistribution() throws Exception {
    ladle().succeeded();
    Files.createFile(root.resolve("core/src/main/Broken.java"));

    assertThat(ladle().exited(1).out()).isEmpty();
    assertThat(ladle().exited(1).out()).isEmpty();
  }

  private Outcome ladle() throws Exception {
    return new Command(root, root + "/ladle", "a b")
        .with("PATH", root + ":" + System.getenv("PATH"))
        .run();
  }
}
