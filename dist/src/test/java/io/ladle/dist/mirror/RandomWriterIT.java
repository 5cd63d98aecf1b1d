package io.ladle.dist.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobReport;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.internal.plan.Cancellation;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mirrors that follow a log while it is being written, and that are killed at random. */
@Tag("heavy")
@ResourceLock(Mirror.LOGS)
@ExtendWith(Shared.class)
final class RandomWriterIT {
  private static final long SEED = Long.getLong("ladle.seed", 18);
  private static final int KILLS = Integer.getInteger("ladle.kills", 3);
  private static final int RUNS_PER_KILL = 3;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "postgres, postgres",
    "mysql, mysql",
    "postgres, folder",
    "mysql, folder",
    "postgres, iceberg"
  })
  void eachRunLeavesOneMomentOfTheSource(String from, String to, Distribution ladle)
      throws Exception {
    Random random = new Random(SEED);
    try (Mirror mirror = Mirror.byLog(from, to, folder).with("'retries': 2")) {
      int byChanges = 0;
      try (Bank bank = new Bank(mirror.source(), SEED)) {
        long started = System.nanoTime();
        ladle.job(folder, mirror.job()).run().succeeded();
        long millis = (System.nanoTime() - started) / 1_000_000;
        for (int kill = 0; kill < KILLS; kill++) {
          if (kill == 1) {
            bank.addColumn();
          }
          // The first part of a run's time goes to starting its JVM.
          try (Running doomed = ladle.job(folder, mirror.job()).start()) {
            Thread.sleep((long) (millis * (0.3 + 0.6 * random.nextDouble())));
            doomed.kill();
          }
          for (int run = 0; run < RUNS_PER_KILL; run++) {
            long before = bank.commits();
            Await.until("the writers commit", () -> bank.commits() > before + 5);
            JobReport report = mirror.run();
            assertThat(faults(mirror, to)).as("seed %d, kill %d, run %d", SEED, kill, run).isZero();
            byChanges +=
                report.tables().stream()
                            .filter(
                                table ->
                                    "changed keys".equals(table.source().facts().get("strategy")))
                            .count()
                        == 2
                    ? 1
                    : 0;
          }
        }
      }
      assertThat(byChanges).as("the runs that read only changes").isGreaterThan(KILLS);
      mirror.sync();
      assertThat(mirror.engine().verify(mirror.spec(), progress -> {}, new Cancellation()))
          .hasSize(3)
          .allMatch(Verdict::isWhole);
    }
  }

  private long faults(Mirror mirror, String to) throws SQLException {
    return to.matches("folder|iceberg")
        ? Sql.inDuckDb(
            Pattern.compile("FROM (\\w+)")
                .matcher(Bank.FAULTS)
                .replaceAll(table -> "FROM " + mirror.files(table.group(1))))
        : Sql.number(mirror.target(), Bank.FAULTS);
  }
}
