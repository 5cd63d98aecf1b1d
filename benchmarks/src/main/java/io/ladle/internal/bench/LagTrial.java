package io.ladle.internal.bench;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.internal.bench.data.BenchDatabase;
import io.ladle.internal.bench.data.ChangingTable;
import io.ladle.internal.bench.data.GeneratedColumn;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.peer.LadlePeer;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Follows PostgreSQL's log with {@code --every 1s}, while a writer makes 1,000 changes a second.
 * The lag is read from the two tables, and not from Ladle: the writer's inserts have rising ids.
 */
record LagTrial(BenchDatabase database, GeneratedTable table, Duration length) {

  private static final double MOST_LAG_SECONDS = 5;
  private static final double MOST_GROWTH = 1.1;
  private static final int TICKS_A_SECOND = 10;
  private static final int INSERTS = 10;
  private static final int CHANGES = 100;
  private static final Duration BETWEEN_SAMPLES = Duration.ofMillis(500);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /**
   * Each tick commits 10 inserts, 80 updates of scattered rows, and 10 deletes of the last tick's
   * inserts.
   */
  private static final String WRITER =
      """
      DO $$ DECLARE started timestamptz := clock_timestamp(); base bigint; BEGIN
        FOR tick IN 0..%4$d LOOP
          base := %2$d + tick * 10;
          INSERT INTO %1$s SELECT base + n, %3$s FROM %1$s, generate_series(1, 10) n WHERE id = 2;
          UPDATE %1$s SET l_comment = 'tick ' || tick
            WHERE id = ANY (ARRAY(SELECT (tick * 80::bigint + n) * 7919 %% %2$d + 1 FROM generate_series(1, 80) n));
          DELETE FROM %1$s WHERE id > base - 10 AND id <= base AND tick > 0;
          COMMIT;
          PERFORM pg_sleep_until(started + (tick + 1) * interval '100 ms');
        END LOOP;
      END $$""";

  /** The highest id on each side, and Ladle's resident memory, at one moment. */
  private record Probe(double seconds, long source, long target, long kilobytes) {}

  /** Runs it, and gives the result as a table. */
  String run(LadlePeer ladle, Path folder) throws IOException, RunFailure {
    database.drop(GeneratedTable.TARGET);
    ChangingTable.before(database, table).change();
    Command job = ladle.mirroring(database, true, folder);
    job.run();
    database.client("VACUUM (ANALYZE) " + GeneratedTable.TARGET).run();
    database.settle();
    Path metrics = folder.resolve("metrics.prom");
    Process follower =
        start(job.and("--every", "1s", "--metrics", metrics), folder.resolve("ladle.log"));
    try {
      await(() -> Files.exists(metrics), follower);
      List<Probe> probes = write(follower, folder);
      await(() -> isLevel(probe(0, follower)), follower);
      follower.destroy();
      if (follower.onExit().join().exitValue() != 0) {
        throw new RunFailure("exit status " + follower.exitValue());
      }
      if (!sum(ChangingTable.NAME).equals(sum(GeneratedTable.TARGET))) {
        throw new RunFailure("the target differs from the source");
      }
      return report(probes);
    } finally {
      follower.destroy();
    }
  }

  private List<Probe> write(Process follower, Path folder) throws IOException, RunFailure {
    String others = table.shape().list(GeneratedColumn::name).replaceFirst("^id,", "");
    String sql =
        WRITER.formatted(
            ChangingTable.NAME, table.last(), others, length.toSeconds() * TICKS_A_SECOND - 1);
    long started = System.nanoTime();
    List<Probe> probes = new ArrayList<>(List.of(probe(0, follower)));
    Process writer = start(database.client(sql), folder.resolve("writer.log"));
    try {
      while (writer.isAlive()) {
        Uninterruptibles.sleepUninterruptibly(BETWEEN_SAMPLES);
        probes.add(probe((System.nanoTime() - started) / 1e9, follower));
      }
    } finally {
      writer.destroy();
    }
    if (writer.exitValue() != 0) {
      throw new RunFailure("the writer failed");
    }
    return probes;
  }

  private static Process start(Command command, Path log) throws IOException {
    return command.builder().redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  @FunctionalInterface
  private interface Condition {
    boolean holds() throws IOException, RunFailure;
  }

  private static void await(Condition condition, Process follower) throws IOException, RunFailure {
    long since = System.nanoTime();
    while (!condition.holds()) {
      if (!follower.isAlive() || System.nanoTime() - since > PATIENCE.toNanos()) {
        throw new RunFailure("Ladle ended, or did not catch up");
      }
      Uninterruptibles.sleepUninterruptibly(BETWEEN_SAMPLES);
    }
  }

  private static boolean isLevel(Probe probe) {
    return probe.source() == probe.target();
  }

  private Probe probe(double seconds, Process follower) throws IOException, RunFailure {
    if (!follower.isAlive()) {
      throw new RunFailure("exit status " + follower.exitValue());
    }
    String highest =
        "SELECT (SELECT max(id) FROM %s), (SELECT max(id) FROM %s)"
            .formatted(ChangingTable.NAME, GeneratedTable.TARGET);
    List<String> ids = Splitter.on('|').splitToList(database.client(highest).run());
    String resident =
        Files.readAllLines(Path.of("/proc", Long.toString(follower.pid()), "status")).stream()
            .filter(line -> line.startsWith("VmRSS"))
            .findFirst()
            .orElseThrow();
    return new Probe(
        seconds,
        Long.parseLong(ids.get(0)),
        Long.parseLong(ids.get(1)),
        Long.parseLong(resident.replaceAll("\\D", "")));
  }

  private String sum(String name) throws IOException {
    return database
        .client("SELECT count(*), sum(hashtextextended(t::text, 0)::numeric) FROM " + name + " t")
        .run();
  }

  /** A lag counts from the last probe at which the source had no more than the target has now. */
  private String report(List<Probe> probes) {
    double[] lags = new double[probes.size()];
    int seen = 0;
    for (int i = 0; i < lags.length; i++) {
      while (seen < i && probes.get(seen + 1).source() <= probes.get(i).target()) {
        seen++;
      }
      lags[i] = probes.get(i).seconds() - probes.get(seen).seconds();
    }
    Arrays.sort(lags);
    double worst = lags[lags.length - 1];
    Probe last = probes.get(probes.size() - 1);
    int fifth = probes.size() / 5;
    long early = megabytes(probes.subList(fifth, 2 * fifth));
    long late = megabytes(probes.subList(4 * fifth, probes.size()));
    return String.format(
        Locale.ROOT,
        """
        | `--every 1s` for %.0f s, with %,.0f changes a second in %,d rows | Measured | Target |
        | --- | --- | --- |
        | Lag | %.1f s in the median, %.1f s at most | Under %.0f s: %s |
        | Peak memory | %d MB in the second fifth of the time, %d MB in the last | At most %.1fx: %s |
        """,
        last.seconds(),
        (double) (last.source() - table.last()) / INSERTS * CHANGES / last.seconds(),
        table.rows(),
        lags[lags.length / 2],
        worst,
        MOST_LAG_SECONDS,
        verdict(worst < MOST_LAG_SECONDS),
        early,
        late,
        MOST_GROWTH,
        verdict(late <= MOST_GROWTH * early));
  }

  private static long megabytes(List<Probe> probes) {
    return probes.stream().mapToLong(Probe::kilobytes).max().orElseThrow() >> 10;
  }

  private static String verdict(boolean met) {
    return met ? "met" : "**missed**";
  }
}
