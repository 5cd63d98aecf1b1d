package io.ladle.dist.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills Ladle after each change that it makes in the metastore, and runs it again. */
@ExtendWith(Shared.class)
@Tag("heavy")
final class HiveKillIT {
  private static final String PARTITIONED = "`partitionBy`: `k`";

  private final Distribution distribution;
  private final Path folder;
  @AutoClose private final HiveJobs jobs;

  HiveKillIT(Distribution distribution, @TempDir Path folder) throws IOException {
    this.distribution = distribution;
    this.folder = folder;
    jobs = new HiveJobs(distribution, folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"create_table", "add_partitions"})
  void aNewTableShowsNoRowAndIsMadeAgain(String call) throws Exception {
    killAt(call, true, jobs.csv("k,gone|a,1|b,2", ""), jobs.table(PARTITIONED));
    assertThat(jobs.ask("SELECT * FROM DB.t")).isEmpty();

    jobs.load("k,n|b,3", PARTITIONED + ", `exists`: false");

    assertAgreement("3|b");
  }

  @ParameterizedTest
  @CsvSource({
    "alter_table, true, 1|NULL|a",
    "add_partitions, true, 1|NULL|a",
    "drop_partitions, false, 2|x|b"
  })
  void anOverwriteShowsTheOldRowsOrTheNewUntilItsRerun(String call, boolean made, String row)
      throws Exception {
    jobs.load("k,n|a,1", PARTITIONED);
    String source = jobs.csv("k,n,more|b,2,x", "");
    String sink = jobs.table("`mode`: `overwrite`, `replace`: `all`");

    killAt(call, made, source, sink);
    assertThat(jobs.ask("SELECT * FROM DB.t")).containsExactly(row);
    jobs.ladle.cleanup(jobs.job(source, sink));
    assertAgreement(row);

    jobs.run(source, sink);
    assertAgreement("2|x|b");
  }

  @Test
  void manyNewTablesThatHadLandedAreMadeAgain() throws Exception {
    Path tables = Files.createDirectory(folder.resolve("tables"));
    Files.writeString(tables.resolve("T.csv"), "k,n\na,1\n");
    Files.writeString(tables.resolve("u-2.csv"), "k,n\nb,2\n");
    String source =
        "`type`: `file`, `path`: `%s`, `header`: true, `tables`: {`include`: `*`}"
            .formatted(tables);
    String sink =
        "`type`: `hive`, `table`: `%s.${table}`, %s".formatted(jobs.database, PARTITIONED);

    // That call would have marked the first table as finished.
    killAt("alter_table", false, source, sink);
    assertAgreement("1|a");
    jobs.run(source, sink);

    assertAgreement("1|a");
    assertThat(jobs.ask("SELECT * FROM DB.u_2")).containsExactly("2|b");
    assertThatThrownBy(() -> jobs.run(source, sink)).hasMessageContaining("exists already");
  }

  /**
   * Runs a job in a process, and kills it at a call.
   *
   * @param made whether the metastore gets that call
   */
  private void killAt(String call, boolean made, String source, String sink) throws Exception {
    try (MetastoreHold hold = new MetastoreHold(jobs.hive, call, made);
        Running ladle =
            distribution
                .job(
                    folder, HiveJobs.json(source, sink + ", `metastore`: `" + hold.address() + "`"))
                .start()) {
      ladle.awaitMoment("the call " + call, hold::isHolding);
      ladle.kill();
    }
  }

  private void assertAgreement(String row) {
    String partition = "k=" + row.substring(row.length() - 1);
    assertThat(jobs.ask("SELECT * FROM DB.t")).containsExactly(row);
    assertThat(jobs.ask("SHOW PARTITIONS DB.t")).containsExactly(partition);
    assertThat(jobs.location().toFile().list((table, name) -> !name.matches("[._].*")))
        .containsExactly(partition);
  }
}
