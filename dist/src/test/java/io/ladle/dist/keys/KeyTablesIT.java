package io.ladle.dist.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Shared;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Only the archive has all the plugins whose keys the manual lists. */
@ExtendWith(Shared.class)
class KeyTablesIT {
  private static final Path ROOT = Path.of("..").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void theTablesOfKeysAndTheSchemaAreWhatTheDeclarationsGive(Distribution ladle) throws Exception {
    String docs = ROOT.resolve("docs").toString();
    new Command(folder, "cp", "-r", docs, "docs").run().succeeded();

    new Command(folder, ROOT + "/scripts/generate-docs", ladle.home().toString(), folder + "/docs")
        .with("XDG_CACHE_HOME", "/dev/null")
        .run()
        .succeeded();

    assertThat(new Command(folder, "diff", "-r", docs, "docs").run().out())
        .as("run scripts/generate-docs")
        .isEmpty();
  }
}
