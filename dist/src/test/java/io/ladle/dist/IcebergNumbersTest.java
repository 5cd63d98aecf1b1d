package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A number of no precision, whose decimal in an Iceberg table its values choose. */
@Tag("heavy")
class IcebergNumbersTest {
  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  private String table(String keys) {
    return """
        {"type": "iceberg", "table": "db.t", "catalog": {"type": "hadoop", "warehouse": "%s"}%s}"""
        .formatted(folder, keys);
  }

  private void load(TestDatabase database, String mode) {
    ladle.run(
        Jobs.job(Jobs.jdbc(database, "\"table\": \"t\""), table(", \"mode\": \"" + mode + "\"")));
  }

  private String stored() throws Exception {
    Path file = folder.resolve("read.csv");
    Files.deleteIfExists(file);
    ladle.run(Jobs.job(table(""), "{\"type\": \"file\", \"path\": \"" + file + "\"}"));
    return String.join(" ", Files.readAllLines(file));
  }

  @Test
  void onlyARunThatKeepsNoRowChoosesAnotherDecimal() throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute("CREATE TABLE t (n numeric); INSERT INTO t VALUES (1.5)");
      load(database, "overwrite");

      database.execute("UPDATE t SET n = 1e29");
      assertThatThrownBy(() -> load(database, "append")).hasMessageContaining("decimal(38,18)");
      load(database, "overwrite");
      assertThat(stored()).isEqualTo("n 100000000000000000000000000000.0000");

      database.execute("UPDATE t SET n = 2");
      load(database, "overwrite");
      assertThat(stored()).isEqualTo("n 2.0000");

      database.execute("UPDATE t SET n = 0.00001");
      load(database, "mirror");
      assertThat(stored()).isEqualTo("n 0.000010000000000000");
    }
  }
}
