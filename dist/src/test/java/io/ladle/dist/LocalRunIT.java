package io.ladle.dist;

import static io.ladle.dist.harness.Jobs.calling;
import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.jdbc;
import static io.ladle.dist.harness.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Gate;
import io.ladle.dist.harness.JarMaker;
import io.ladle.dist.harness.MarkedAccount;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a whole process can show: signals, limits, and all that it prints or leaves. */
@ExtendWith(Shared.class)
final class LocalRunIT {
  private final Distribution distribution;
  @AutoClose private final TestDatabase database = TestDatabase.postgres();
  @TempDir private Path folder;

  LocalRunIT(Distribution distribution) {
    this.distribution = distribution;
    database.execute(
        "CREATE TABLE t AS SELECT i AS id, md5(i::text) AS note FROM generate_series(1, 200000) i");
  }

  @ParameterizedTest
  @CsvSource({"planning", "reading"})
  void ctrlCStopsTheQueriesAndLeavesNothing(String moment) throws Exception {
    String keys =
        moment.equals("planning")
            ? "\"table\": \"t\", \"where\": \"held()\""
            : calling("held", "t", "50000, 150000");
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Command command =
        distribution
            .job(folder, job(jdbc(database, keys), file("out/t", "parquet"), 2))
            .with("LADLE_OPTS", "-Djava.io.tmpdir=" + temporary);
    try (Gate held = new Gate(database, "held");
        Running ladle = command.interruptible().start()) {
      ladle.awaitMoment("a query is held", () -> held.waiting() >= 1);

      ladle.interrupt();

      Outcome outcome = ladle.finish();
      assertThat(outcome.exit()).isNotZero();
      assertThat(outcome.err()).doesNotContain("\tat ");
      Await.until("the queries have stopped", () -> held.waiting() == 0);
    }
    assertThat(filesUnder(folder)).singleElement().asString().endsWith(".json");
  }

  /** A limit on a file's size fails a write as a full disk does, and needs no root. */
  @ParameterizedTest
  @CsvSource({"csv", "parquet"})
  void aWriteThatTheDiskRefusesIsNamedAndTheOldDataStays(String format) throws Exception {
    String sink =
        """
        {"type": "file", "path": "out/t", "format": "%s", "mode": "overwrite"}"""
            .formatted(format);
    String few = jdbc(database, "\"table\": \"t\", \"where\": \"id < 10\"");
    distribution.job(folder, job(few, sink, 1)).run().succeeded();
    List<Path> before = filesUnder(folder.resolve("out"));

    Outcome outcome =
        distribution
            .job(folder, job(jdbc(database, "\"table\": \"t\""), sink, 1))
            .under("bash", "-c", "ulimit -f 2000 && exec \"$@\"", "-")
            .run();

    assertThat(outcome.exited(1).err()).contains("File too large").doesNotContain("\tat ");
    assertThat(filesUnder(folder.resolve("out"))).containsExactlyInAnyOrderElementsOf(before);
    assertThat(Sql.inDuckDb("SELECT sum(id) FROM '" + folder + "/out/t/part-*." + format + "'"))
        .isEqualTo(45);
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "false, 0", "true, 1", "false, 1"})
  void thePasswordIsNeitherPrintedNorStored(boolean inUrl, int exit) throws Exception {
    try (MarkedAccount account = new MarkedAccount(database)) {
      String connection =
          inUrl
              ? "\"url\": \"%s\"".formatted(account.url())
              : "\"url\": \"%s\", \"user\": \"%s\", \"password\": \"%s\""
                  .formatted(database.url(), account.user(), account.password());
      if (exit != 0) {
        connection = connection.replace("/" + database.name(), "/no_such_database");
      }
      String source = "{\"type\": \"jdbc\", \"table\": \"t\", " + connection + "}";

      Outcome outcome =
          distribution.job(folder, job(source, file("out", "parquet")), "--verbose").run();

      assertThat(outcome.exited(exit).out() + outcome.err()).doesNotContain(account.password());
      assertThat(account.foundIn(filesUnder(folder)))
          .as("only the job file itself")
          .singleElement()
          .matches(file -> file.getParent().equals(folder));
    }
  }

  @Test
  void aFolderInTheClassPathDoesNotFailAJobThatHasLanded() throws Exception {
    Path jar =
        new JarMaker(folder)
            .source("Disk", "public class Disk extends org.apache.hadoop.fs.LocalFileSystem {}")
            .write(folder.resolve("disk.jar"));
    String sink =
        file("out", "csv")
            + ", \"hadoop\": {\"fs.file.impl\": \"Disk\", \"fs.file.impl.disable.cache\": \"true\"}";

    distribution
        .job(folder, job(jdbc(database, "\"query\": \"SELECT 1 AS n\""), sink))
        .with("LADLE_CLASSPATH", folder + ":" + jar)
        .run()
        .succeeded();
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
