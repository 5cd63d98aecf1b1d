package io.ladle.dist.nightly;

import static io.ladle.dist.nightly.Nightly.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.nightly.Nightly.Target;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A run that forgets its position and replaces its target. */
@Tag("slow")
class FullRefreshTest {

  private static final String NOON = "TIMESTAMP '2024-05-01 12:00:00'";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void replacesTheTargetAndLaterRunsGoOnFromIt(Target target) throws Exception {
    try (Nightly job = new Nightly("postgres", target, folder)) {
      job.source().execute(insert(1, 9, NOON));
      job.run();
      job.source().execute("DELETE FROM t WHERE id > 3", "UPDATE t SET note = 'new'");

      assertThat(job.refresh().rowsWritten()).isEqualTo(3);

      assertThat(job.copied("note")).containsExactly("new", "new", "new");
      job.source().execute(insert(4, 5, NOON));
      assertThat(job.run().rowsWritten()).isEqualTo(2);
      job.isWhole();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT", "MERGE"})
  void theNewestRowOfAKeyStillWins(Target target) throws Exception {
    try (Nightly job = new Nightly("postgres", target, folder)) {
      job.source().execute(insert(1, 9, NOON));
      job.run();
      job.source()
          .execute(
              "ALTER TABLE t DROP CONSTRAINT t_pkey",
              "DELETE FROM t WHERE id > 2",
              "INSERT INTO t VALUES (1, '2024-06-01', 'newest'), (1, '2024-01-01', 'oldest')");
      String keyed = job.by("\"at\"").job().replace("\"merge\"", "\"merge\", \"key\": \"id\"");

      job.engine().run(job.engine().parse(keyed).withFullRefresh(true));

      assertThat(job.copied("note")).containsExactly("newest", "x");
    }
  }

  @Test
  void oneThatFailsLeavesTheRowsAndThePosition() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.UPSERT, folder)) {
      job.source().execute(insert(1, 9, NOON));
      job.run();
      job.source().execute("ALTER TABLE copy ADD CHECK (note = 'x')", "UPDATE t SET note = 'bad'");

      assertThatThrownBy(job::refresh).hasMessageContaining("copy_note_check");

      job.source().execute("UPDATE t SET note = 'x'");
      assertThat(job.run().rowsWritten()).isZero();
      job.isWhole();
    }
  }

  @Test
  void aSourceThatHasBecomeEmptyIsNoLostTarget() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.TABLE, folder)) {
      job.source().execute(insert(1, 9, NOON));
      job.run();
      job.source().execute("TRUNCATE t");
      job.refresh();
      job.source().execute(insert(1, 2, NOON));

      job.run();

      job.isWhole();
    }
  }

  @Test
  void stopsAtATargetThatAnotherSourceFillsToo() throws Exception {
    String half =
        "\"table\": \"t\", \"where\": \"mod(id, 2) = %d\", \"incremental\": {\"column\": \"id\", \"name\": \"half %1$d\"}";
    try (Nightly job = new Nightly("postgres", Target.FILES, folder)) {
      job.source().execute(insert(1, 9, NOON));
      job.reading(half.formatted(0)).run();
      job.reading(half.formatted(1)).run();

      assertThatThrownBy(job::refresh).hasMessageContainingAll("would also delete", "half 0");

      job.reading(half.formatted(0)).positions().set(Optional.empty(), Optional.empty());
      job.reading(half.formatted(1)).refresh();
      job.reading(half.formatted(0)).run();
      job.isWhole();
    }
  }
}
