package io.ladle.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process between two pipes. */
class StandardStreamsTest {

  @TempDir Path folder;

  @Test
  void aReaderThatLeavesEndsTheRunQuietlyAndNothingStays() throws Exception {
    String job =
        """
        {"source": {"type": "file", "path": "-"},
         "sink": {"type": "file", "path": "-", "format": "jsonl"}}
        """;
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Process ladle =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                Files.writeString(folder.resolve("job.json"), job).toString())
            .redirectInput(
                Files.writeString(folder.resolve("rows"), "a,b\n" + "1,x\n".repeat(100_000))
                    .toFile())
            .redirectError(folder.resolve("errors").toFile())
            .start();

    try (BufferedReader rows = ladle.inputReader(UTF_8)) {
      assertThat(rows.readLine()).isEqualTo("{\"a\":\"1\",\"b\":\"x\"}");
    }

    assertThat(ladle.waitFor()).isEqualTo(141);
    assertThat(folder.resolve("errors")).content().doesNotContain("error", "Exception", "pipe");
    assertThat(temporary).isEmptyDirectory();
  }
}
