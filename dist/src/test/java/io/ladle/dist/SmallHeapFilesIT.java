package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Shared;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Files that are larger than the heap. */
@Tag("heavy")
@ExtendWith(Shared.class)
final class SmallHeapFilesIT {

  private static final int ROWS = 300_000;
  private static final String PADDING = "x".repeat(400);

  @TempDir Path folder;

  private void save(IntFunction<String> start) throws IOException {
    try (Writer out = Files.newBufferedWriter(folder.resolve("in.csv"))) {
      out.write("k,v\n");
      for (int row = 0; row < ROWS; row++) {
        out.write(start.apply(row) + PADDING + "\n");
      }
    }
  }

  private Outcome run(Distribution ladle, String sinkKeys) throws Exception {
    String job =
        """
        {"source": {"type": "file", "path": "in.csv"},
         "sink": {"type": "file", "path": "out"%s}, "tasks": 2}
        """;
    return ladle.job(folder, job.formatted(sinkKeys)).with("LADLE_OPTS", "-Xmx96m").run();
  }

  @Test
  void anUnclosedQuoteIsNamedBeforeTheHeapRunsOut(Distribution ladle) throws Exception {
    save(row -> row == 5 ? "5,\"" : row + ",");

    assertThat(run(ladle, "").exited(1).err()).contains("in.csv, line 7: field 2 opens a quote");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void thousandsOfMixedPartitionsGetOneFileFromEachTask(Distribution ladle) throws Exception {
    save(row -> row % 3000 + ",");

    Outcome outcome = run(ladle, ", \"partitionBy\": \"k\"").succeeded();

    assertThat(outcome.json().path("rowsWritten").asLong()).isEqualTo(ROWS);
    assertThat(folder.resolve("out").toFile().listFiles(entry -> entry.isDirectory()))
        .hasSize(3000)
        .allMatch(partition -> partition.list().length == 2);
  }
}
