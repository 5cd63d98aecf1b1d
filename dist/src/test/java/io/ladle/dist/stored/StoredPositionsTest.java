package io.ladle.dist.stored;

import static io.ladle.dist.harness.StoredSamples.RELEASE_0_1;
import static io.ladle.dist.harness.StoredSamples.RELEASE_0_2;
import static io.ladle.dist.stored.SampleJobs.INCREMENTAL;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.StoredSamples;
import io.ladle.dist.harness.Tables;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job carries on from what each release stored of its runs, with no row lost or doubled. */
final class StoredPositionsTest {
  private static final String CSV = ", 'format': 'csv'";

  private final Path folder;
  @AutoClose private final SampleJobs jobs;

  StoredPositionsTest(@TempDir Path folder) {
    this.folder = folder;
    jobs = new SampleJobs(TestDatabase.postgres(), folder);
  }

  /** On PostgreSQL a second run was killed as it published, and left its staging table. */
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void theTablesOfPositionsAndRunsCarryOnAndThenNoticeABackdatedRow(String server)
      throws Exception {
    try (SampleJobs own = new SampleJobs(InProcess.database(server), folder)) {
      RELEASE_0_1.load(server + ".sql", own.database);
      String source = own.jdbc(INCREMENTAL);
      String sink = own.jdbc("'table': 'copy'");

      assertThat(own.run(source, sink)).isOne();
      own.database.execute("INSERT INTO t (id, at) VALUES (0, '2020-01-01')");
      assertThat(own.run(source, sink)).isOne();

      own.assertCopyHasEachRowOnce();
      assertThat(new Tables(own.database).staging()).containsExactly("ladle_positions");
    }
  }

  @ParameterizedTest
  @CsvSource({"RELEASE_0_1, false", "RELEASE_0_1, true", "RELEASE_0_2, true"})
  void aStateFolderCarriesOn(StoredSamples release, boolean killed) throws Exception {
    release.unpack("state", folder, jobs.database);
    if (killed) {
      forgetTheOutcome();
    }

    assertThat(
            jobs.run(jobs.jdbc(INCREMENTAL), jobs.out(CSV + ", 'mode': 'append'") + jobs.state()))
        .isOne();

    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  @Test
  void aRunThatWasKilledBeforeItsCommitMovesNoPosition() throws Exception {
    RELEASE_0_1.unpack("state-of-killed-run", folder, jobs.database);

    assertThat(
            jobs.run(jobs.jdbc(INCREMENTAL), jobs.out(CSV + ", 'mode': 'append'") + jobs.state()))
        .isEqualTo(3);

    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  @ParameterizedTest
  @EnumSource
  void theTableOfRunsTellsAStateFolderThatAKilledRunHadLanded(StoredSamples release)
      throws Exception {
    release.unpack("state-of-table", folder, jobs.database);
    release.load("state-of-table/tables.sql", jobs.database);
    forgetTheOutcome();

    assertThat(jobs.run(jobs.jdbc(INCREMENTAL), jobs.jdbc("'table': 'copy'") + jobs.state()))
        .isOne();

    jobs.assertCopyHasEachRowOnce();
  }

  /** Leaves the state folder as a run does that is killed just after its commit. */
  private void forgetTheOutcome() throws IOException {
    Files.delete(folder.resolve("state/job.positions/00000002.json"));
  }

  /** The row 0 lies below the position, where only its stored counts can show it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"text-cursor | 'note'", "two-column-cursor | ['at', 'id']"})
  void aCursorCarriesOnAndNoticesABackdatedRow(String sample, String cursor) throws Exception {
    RELEASE_0_2.unpack(sample, folder, jobs.database);
    jobs.database.execute("INSERT INTO t VALUES (0, '2020-01-01', 0, 'Ann')");

    assertThat(jobs.run(jobs.jdbc("'table': 't', 'incremental': " + cursor), jobs.out(CSV)))
        .isEqualTo(2);

    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  /** A position holds hashes of paths, which a mount keeps the same in any folder. */
  @Test
  void aPositionOfFilesKnowsWhichAreNewAndWhichHaveGrown() throws Exception {
    RELEASE_0_2.unpack("files", folder, jobs.database);
    FileTime settled = FileTime.from(Instant.parse("2024-05-02T00:00:00Z"));
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve("inbox/b.csv"), "3\n", APPEND), settled);
    Files.setLastModifiedTime(Files.writeString(folder.resolve("inbox/c.csv"), "id\n4\n"), settled);
    String mount =
        ", 'hadoop': {'fs.viewfs.mounttable.sample.link./inbox': 'file://%s/inbox', 'fs.viewfs.impl.disable.cache': 'true'}";

    jobs.run(
        "{'type': 'file', 'path': 'viewfs://sample/inbox', 'format': 'csv', 'header': true, 'incremental': true}",
        jobs.out(CSV) + mount.formatted(folder));

    assertThat(InProcess.inDuckDb("SELECT id FROM '" + folder + "/out/part-*.csv' ORDER BY id"))
        .containsExactly("1", "2", "3", "4");
  }

  /** The load of a new table was killed before its rename. */
  @Test
  void aHiddenTableIsKnownByItsCommentAndDropped() throws Exception {
    RELEASE_0_2.load("hidden-table.sql", jobs.database);
    Tables tables = new Tables(jobs.database);
    assertThat(tables.staging()).hasSize(1);

    jobs.run(jobs.jdbc("'table': 't'"), jobs.jdbc("'table': 'copy', 'create': true"));

    assertThat(tables.staging()).isEmpty();
    jobs.assertCopyHasEachRowOnce();
  }
}
