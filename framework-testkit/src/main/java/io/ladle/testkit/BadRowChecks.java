package io.ladle.testkit;

import static io.ladle.testkit.LoadFixture.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of the {@link LoadingContract} on rows that the target refuses. */
interface BadRowChecks extends LoadChecks {
  String CHECKED = "CREATE TABLE $T (id INT PRIMARY KEY, v VARCHAR(8) NOT NULL, CHECK (id <> 13))";

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "staged", "direct"})
  default void aValueTooLongFailsTheJobNamingItsLineAndColumn(String commit) throws Exception {
    db().execute(CHECKED, "INSERT INTO $T VALUES (0, 'old')");
    String csv = numbered(20, 119).replace("v70\n", "far too long\n");

    assertThatThrownBy(() -> db().csv(csv).load("commit", commit))
        .hasMessageContainingAll("part-0.csv", "line 52", "far too long")
        .message()
        .containsIgnoringCase("\"v\"");
    assertThat(db().rows()).containsExactly("0|old");
  }

  @ParameterizedTest
  @CsvSource({"atomic, true", "atomic, false", "staged, true", "direct, true", "direct, false"})
  default void rowsThatBreakConstraintsAreSetAsideAndTheRestLand(String commit, boolean bulk)
      throws Exception {
    db().execute(CHECKED, "INSERT INTO $T VALUES (5, 'old')");

    JobReport report =
        db().csv(numbered(1, 20) + "7,again\n21,\n22,far too long\nx,y\n23,v23\n")
            .rejecting(6)
            .load("commit", commit, "bulk", bulk);

    assertThat(db().rows())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 23)
                .filter(id -> id != 13 && id != 21 && id != 22)
                .mapToObj(id -> id == 5 ? "5|old" : id + "|v" + id)
                .toList());
    assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
        .containsExactly(25L, 19L, 6L);
    assertThat(saved(report)).contains("v5", "v13", "again", "far too long", "line 22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void anUpsertSetsAsideBrokenReferencesAndRowsWithNoKey(String commit) throws Exception {
    db().execute(
            "CREATE TABLE $T_p (id INT PRIMARY KEY)",
            "INSERT INTO $T_p VALUES (1)",
            "CREATE TABLE $T (id INT UNIQUE, p INT, FOREIGN KEY (p) REFERENCES $T_p (id))",
            "INSERT INTO $T VALUES (1, NULL)");

    JobReport report =
        db().csv("id,p\n1,1\n2,99\n,1\n3,1\n")
            .rejecting(2)
            .load("mode", "upsert", "key", "id", "commit", commit);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|1", "3|1");
    assertThat(report.rowsRejected()).isEqualTo(2);
  }

  @Test
  default void oneBadRowMoreThanAllowedFailsTheJob() throws Exception {
    db().execute(CHECKED);

    assertThatThrownBy(() -> db().csv("id,v\n1,a\nx,b\n13,c\n").rejecting(1).load())
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("rejects");
    assertThat(db().rows()).isEmpty();
  }

  @Test
  default void aFailedDirectJobSaysWhichTasksLanded() throws Exception {
    db().execute(CHECKED);

    assertThatThrownBy(() -> db().csv("id,v\n1,a\n", "id,v\n13,b\n").load("commit", "direct"))
        .hasMessageContainingAll("part-1.csv", "landed");
    assertThat(db().rows()).isSubsetOf("1|a");
  }

  static String saved(JobReport report) throws IOException {
    return Files.readString(Path.of(URI.create(report.rejectsFile().orElseThrow()).getPath()));
  }
}
