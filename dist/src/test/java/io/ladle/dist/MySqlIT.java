package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Tables;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Values that only MySQL allows, on their way to another database. */
@Tag("slow")
@ExtendWith(Shared.class)
final class MySqlIT {
  @TempDir Path folder;

  @Test
  void anEnumsErrorValueIsRefusedByAPostgresEnumWithItsRowAndColumn(Distribution ladle)
      throws Exception {
    try (Tables mysql = Tables.on("mysql");
        Tables postgres = Tables.on("postgres")) {
      mysql
          .database()
          .execute(
              "CREATE TABLE t (id INT PRIMARY KEY, state ENUM('on', 'off'))",
              "INSERT IGNORE INTO t VALUES (1, 'on'), (2, 'zzz'), (3, NULL)");
      postgres
          .database()
          .execute(
              "CREATE TYPE switch AS ENUM ('on', 'off')", "CREATE TABLE t (id int, state switch)");
      String table = "\"table\": \"t\"";
      String file = Jobs.file("states", "csv");
      ladle.job(folder, Jobs.job(mysql.jdbc(table), file)).run().succeeded();

      String error = ladle.job(folder, Jobs.job(file, postgres.jdbc(table))).run().exited(1).err();

      assertThat(error).contains("line 3", "enum switch: \"\"").containsPattern("column \"?state");
      assertThat(postgres.query("SELECT id FROM t")).isEmpty();
    }
  }
}
