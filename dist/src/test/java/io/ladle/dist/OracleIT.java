package io.ladle.dist;

import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.OracleStandIn;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The packaged Oracle plugin, with a stand-in dropped in as its driver. No Oracle takes part. */
@ExtendWith(Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OracleIT {
  private static final String ROWS = "SELECT range, range % 3 FROM range(1, 5001)";

  private final Distribution ladle;
  private OracleStandIn oracle;

  OracleIT(Distribution ladle) {
    this.ladle = ladle;
  }

  @BeforeAll
  void createTable(@TempDir Path home) throws Exception {
    oracle = new OracleStandIn(home);
    oracle.execute(
        "CREATE TABLE orders (id NUMBER(9), k NUMBER(9))",
        "INSERT INTO orders SELECT LEVEL, MOD(LEVEL, 3) FROM dual CONNECT BY LEVEL <= 5000");
  }

  private Outcome ladle(Path dir, String command, String job) throws Exception {
    Files.writeString(dir.resolve("job.json"), job);
    return ladle
        .ladle(dir, command, "job.json", "--json", "--plugins", oracle.plugins().toString())
        .run();
  }

  private static void assertEveryRowOnce(Path folder) throws Exception {
    assertThat(
            Sql.inDuckDb(Sql.difference("SELECT id, k FROM '" + folder + "/part-*.parquet'", ROWS)))
        .isZero();
  }

  @Test
  void aTableWithNoKeyIsCopiedByRowidAndItsCopyIsWhole(@TempDir Path dir) throws Exception {
    String copy =
        job(
            oracle.jdbc("\"table\": \"orders\""),
            oracle.jdbc("\"table\": \"again\", \"create\": true"),
            4);

    Outcome copied = ladle(dir, "run", copy).succeeded();
    ladle(dir, "run", job(oracle.jdbc("\"table\": \"again\""), file("out", "parquet"))).succeeded();

    assertThat(copied.json().at("/source/strategy").asText()).startsWith("physical");
    assertThat(copied.json().get("tasks")).hasSize(4);
    assertEveryRowOnce(dir.resolve("out"));
  }

  @Test
  void aSnapshotThatGrowsTooOldPublishesNothingAndNamesTheRemedy(@TempDir Path dir)
      throws Exception {
    String source =
        oracle.jdbc(
            """
        "table": "orders", "properties": {"standin.undoRows": "1000"}""");

    Outcome failed = ladle(dir, "run", job(source, file("out", "parquet"), 2)).exited(1);

    assertThat(failed.err())
        .contains("ORA-01555", "UNDO_RETENTION")
        .doesNotContain("marker-password");
    assertThat(dir.toFile().list()).containsExactly("job.json");
  }

  @Test
  void withNothingDroppedInOraclesOwnDriverGetsTheUrlAndRefusesIt(@TempDir Path dir)
      throws Exception {
    Outcome refused =
        ladle.job(dir, job(oracle.jdbc("\"table\": \"orders\""), file("out", "parquet"))).run();

    assertThat(refused.exited(1).err()).contains("ORA-17067");
  }
}
