package io.ladle.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipesTest {

  private static final String CSV = "id,name\n1,ann\n2,bob\n";

  @TempDir Path folder;
  private FileJobs jobs;
  private Path pipe;

  @BeforeEach
  void makePipe() throws Exception {
    jobs = new FileJobs(folder);
    jobs.save("a.csv", CSV);
    pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
  }

  private static <T> FutureTask<T> aside(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private FutureTask<String> listen() {
    return aside(
        () -> {
          try (InputStream in = new FileInputStream(pipe.toFile())) {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            in.transferTo(all);
            return all.toString(UTF_8);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"f.csv", "f.jsonl.gz", "f.parquet", "f.avro"})
  void aPipeOrAFileWithNoExtensionIsKnownByItsFirstBytes(String name) throws Exception {
    jobs.run("a.csv", name);
    byte[] bytes = Files.readAllBytes(folder.resolve(name));
    FutureTask<Path> writer = aside(() -> Files.write(pipe, bytes));

    assertThat(jobs.rows("pipe")).containsExactly("1|ann", "2|bob");
    jobs.run("pipe", "copy.csv");

    writer.get();
    assertThat(folder.resolve("copy.csv")).hasContent(CSV);
    if (name.endsWith(".parquet") || name.endsWith(".avro")) {
      jobs.save("bare", bytes);
      assertThat(jobs.rows("bare")).containsExactly("1|ann", "2|bob");
    }
  }

  @Test
  void standardInputIsReadOnceHoweverOftenItIsPlanned() {
    Engine engine = new Engine(new Configuration(), Extensions.of());
    String job =
        jobs.job("-, `types`: {`name`: `date`}", "out.csv", "").replace(folder + "/-", "-");
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(CSV.getBytes(UTF_8)));
    try {
      assertThat(engine.plan(engine.parse(job)).source().subject()).isEqualTo("standard input");
      assertThatThrownBy(() -> engine.run(engine.parse(job)))
          .hasMessageStartingWith("standard input, line 2, column \"name\"");
    } finally {
      System.setIn(before);
    }
  }

  @Test
  void aPipeGetsOneHeaderAndTheRowsInOrder() throws Exception {
    FutureTask<String> reader = listen();

    assertThat(jobs.run("a.csv", "pipe", "`tasks`: 2").rowsWritten()).isEqualTo(2);
    assertThat(reader.get()).isEqualTo(CSV);
    assertThatThrownBy(() -> jobs.verify("a.csv", "pipe"))
        .hasMessageContaining("cannot be read back");
  }

  @Test
  void aFailureLeavesOnlyWholeRows() throws Exception {
    String row = "x".repeat(999) + ",y\n";
    jobs.save("long.csv", "a,b\n" + row.repeat(5000) + "x,\"no,quotes\"\n");
    FutureTask<String> reader = listen();

    assertThatThrownBy(() -> jobs.run("long.csv", "pipe, `quote`: ``"))
        .hasMessageContaining("holds the delimiter");
    assertThat(reader.get()).contains(row);
    assertThat(reader.get().replace(row, "")).isEqualTo("a,b\n");
  }
}
