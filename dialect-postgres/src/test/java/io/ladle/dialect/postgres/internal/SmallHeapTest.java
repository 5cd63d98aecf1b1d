package io.ladle.dialect.postgres.internal;

import static io.ladle.dialect.postgres.internal.Jobs.file;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.LadleException;
import io.ladle.internal.engine.Engine;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in a JVM of their own, with a heap of 256 MB. */
@Tag("heavy")
class SmallHeapTest {
  private static final Jobs JOBS = new Jobs(TestDatabase.postgres());

  @TempDir Path dir;

  /** Runs the job files that it is given, and prints a line on each. */
  static final class Main {
    private Main() {}

    public static void main(String[] files) throws IOException {
      Engine engine = Jobs.engine();
      for (String file : files) {
        try {
          System.out.println(
              engine.run(engine.parse(Files.readString(Path.of(file)))).rowsWritten());
        } catch (LadleException e) {
          System.out.println(String.valueOf(e.getMessage()).replace('\n', ' '));
        }
      }
    }
  }

  @AfterAll
  static void drop() {
    JOBS.close();
  }

  @SafeVarargs
  private List<String> run(Map<String, Object>... sources)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    for (Map<String, Object> source : sources) {
      Path out = dir.resolve("out" + command.size());
      String job = Jobs.json(source, file(out, "parquet"), "tasks", 1);
      command.add(Files.writeString(Path.of(out + ".json"), job).toString());
    }
    Path errors = dir.resolve("errors");
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    List<String> lines = process.inputReader(StandardCharsets.UTF_8).lines().toList();
    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    return lines;
  }

  /** {@code SmallHeapIT} reads a gigabyte by the bulk path. */
  @Test
  void largeRowsAreReadFromAResultSet() throws IOException, InterruptedException {
    String large =
        "SELECT g, repeat(repeat('x', 1000), 5000) || g AS v FROM generate_series(1, 60) g";

    assertThat(run(JOBS.query(large, "bulk", false))).containsExactly("60");
  }

  @Test
  void aValueLargerThanTheHeapIsRefused() throws IOException, InterruptedException {
    String query =
        "SELECT g, repeat(repeat('x', 1000), 270000 * g) AS body FROM generate_series(0, 1) g";

    List<String> lines = run(JOBS.query(query), JOBS.query(query, "bulk", false));

    assertThat(lines.get(0)).contains("\"body\"", "maxValueSize");
    assertThat(lines.get(1)).contains("too large for a result set");
  }
}
