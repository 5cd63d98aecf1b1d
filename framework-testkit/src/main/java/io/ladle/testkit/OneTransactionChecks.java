package io.ladle.testkit;

import static io.ladle.testkit.LoadFixture.wide;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobReport;
import org.junit.jupiter.api.Test;

/** The part of the {@link LoadingContract} on tasks that feed one transaction. */
interface OneTransactionChecks extends LoadChecks {
  String WIDE = "CREATE TABLE $T (id INT PRIMARY KEY, v VARCHAR(2000))";

  private static String way(JobReport report) {
    return report.sink().facts().getOrDefault("way", "");
  }

  @Test
  default void aJobInOneProcessIsStagedOnlyForAReason() throws Exception {
    db().execute(WIDE);
    boolean fits = fixture().dialect().loading().orElseThrow().fitting().isPresent();

    assertThat(way(db().csv("id,v\n1,a\n").load()))
        .matches(fits ? "staging, because .*" : "one transaction|staging.* for the commit");
    assertThat(way(db().csv("id,v\n1,b\n").load("mode", "upsert")))
        .isEqualTo("staging, because keys must be matched");
    assertThat(way(db().csv("id,v\n2,c\n").load("commit", "staged"))).isEqualTo("staging");
    assertThat(way(db().fromQuery("SELECT id + 2 AS id, v FROM $T").load())).startsWith("staging");
    assertThat(db().rows()).containsExactlyInAnyOrder("1|b", "2|c", "3|b", "4|c");
  }

  @Test
  default void ofRowsThatClashAcrossTasksTheLaterIsSetAsideWhicheverIsReadFirst() throws Exception {
    db().execute(WIDE);
    String first = wide(10_000).replace("\n12900,", "\n7,first\n12900,");
    String second = wide(20_000).replace("\n20100,", "\n7,second\n20100,");

    JobReport report = db().csv(first, second).rejecting(1).load();

    assertThat(db().query("SELECT v FROM $T WHERE id = 7")).containsExactly("first");
    assertThat(db().query("SELECT COUNT(*) FROM $T")).containsExactly("6001");
    assertThat(report.tasks()).extracting(JobReport.Task::rowsRejected).containsExactly(0L, 1L);
    assertThat(report.rowsWritten()).isEqualTo(6001);
    assertThat(BadRowChecks.saved(report)).contains("part-1.csv", "line 102");
  }
}
