package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.LadleException;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.nightly.Nightly.Target;
import io.ladle.internal.plan.Cancellation;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random nights at the source. After each run that succeeds, the target has every row once. */
@Tag("heavy")
class IncrementalModelTest {
  private static final int NIGHTS = 12;
  private static final LocalDateTime FIRST = LocalDateTime.of(2024, 5, 1, 0, 0);
  private static final String ROW = "concat(id, ' ', note)";

  private final List<Integer> unused = new ArrayList<>(IntStream.range(0, 5000).boxed().toList());
  private final List<Integer> live = new ArrayList<>();
  private final Random random = new Random();
  private int clock = 1000;
  private int change;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      postgres|UPSERT|false|1|"at"
      postgres|MERGE|true|2|"at"
      mysql|UPSERT|true|3|"at"
      mysql|MERGE|false|4|"at"
      postgres|UPSERT|false|5|["at", "id"]
      mysql|UPSERT|false|6|["note", "at"]
      """)
  void everySourceRowIsInTheTargetOnce(
      String server, Target target, boolean state, long seed, String cursor) throws Exception {
    random.setSeed(seed);
    // Keys in no order, so that nothing but the checksums can tell a new row from an old one.
    Collections.shuffle(unused, random);
    int succeeded = 0;
    try (Nightly job = new Nightly(server, target, folder).by(cursor).withState(state)) {
      job.source().execute(Stream.generate(() -> insert(now())).limit(60).toArray(String[]::new));
      for (int night = 0; night < NIGHTS; night++) {
        job.source().execute(Stream.generate(this::change).limit(12).toArray(String[]::new));
        if (random.nextInt(3) == 0) {
          runAndKill(job);
        }
        // A run waits a little for an open transaction, so there are only two.
        try (Connection late = job.begin(night % 6 == 3 ? insert(now()) : "SELECT 1")) {
          job.source().execute(insert(now()));
          if (succeeds(job)) {
            succeeded++;
            assertThat(job.copied("id")).doesNotHaveDuplicates();
            assertThat(job.copied(ROW))
                .as("night %d", night)
                .containsAll(InProcess.column(job.source().connect(), "SELECT " + ROW + " FROM t"));
          }
          late.commit();
        }
      }
    }
    assertThat(succeeded).isGreaterThan(NIGHTS * 3 / 4);
  }

  private static boolean succeeds(Nightly job) {
    try {
      job.run();
      return true;
    } catch (LadleException stop) {
      assertThat(stop).hasMessageContaining("--allow gaps");
      return false;
    }
  }

  /** Stops a run as its tasks start or as it publishes, if it has not ended by then. */
  private void runAndKill(Nightly job) {
    Cancellation kill = new Cancellation();
    boolean publishing = random.nextBoolean();
    try {
      job.engine()
          .run(
              job.engine().parse(job.job()),
              progress -> {
                if (!publishing || progress.publishing()) {
                  kill.cancel();
                }
              },
              kill);
    } catch (LadleException killed) {
      assertThat(killed).hasMessageContaining("stopped");
    }
  }

  private String change() {
    return switch (random.nextInt(8)) {
      case 0 -> insert(now());
      case 1, 2 -> insert(backdated());
      case 3 -> insert("NULL");
      case 4 -> update(now());
      case 5 -> update(backdated());
      default -> "DELETE FROM t WHERE id = " + live.remove(random.nextInt(live.size()));
    };
  }

  private String insert(String at) {
    int id = unused.remove(unused.size() - 1);
    live.add(id);
    return "INSERT INTO t VALUES (%d, %s, 'c%d')".formatted(id, at, ++change);
  }

  private String update(String at) {
    return "UPDATE t SET at = %s, note = 'c%d' WHERE id = %d AND (at IS NULL OR at <> %1$s)"
        .formatted(at, ++change, live.get(random.nextInt(live.size())));
  }

  /** The clock often stands still, so rows tie. */
  private String now() {
    clock += random.nextInt(3);
    return time(clock);
  }

  private String backdated() {
    return time(clock - random.nextInt(150));
  }

  private static String time(int minutes) {
    return FIRST
        .plusMinutes(minutes)
        .format(DateTimeFormatter.ofPattern("'TIMESTAMP '''uuuu-MM-dd HH:mm:ss''"));
  }
}
