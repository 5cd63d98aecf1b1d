package io.ladle.dist.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.StoredSamples;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first release saved this incremental job, and ran it on the first two rows. */
final class StoredJobTest {
  @Test
  void aSavedJobCarriesOnFromItsLastValue(@TempDir Path folder) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, at timestamp(0), amount numeric(8, 2), note text)",
          """
          INSERT INTO t VALUES (1, '2024-05-01 12:00', -1.5, ''), (2, '2024-05-01 12:00', NULL, 'Zoë'),
            (3, '2024-05-01 12:00', 3, NULL)""");
      StoredSamples.RELEASE_0_1.unpack("sqoop", folder, database);
      Shell shell = new Shell(database, folder);
      assertThat(shell.sqoop("job --show j").succeeded().out())
          .contains("incremental.last.value = 2");

      shell.sqoop("job --exec j -- --password " + database.password()).succeeded();

      assertThat(folder.resolve("out").toFile().list((out, name) -> name.startsWith("part-")))
          .hasSize(2);
      assertThat(folder.resolve("out/part-m-00000"))
          .content(UTF_8)
          .isEqualTo("1,2024-05-01 12:00:00.0,-1.50,\n2,2024-05-01 12:00:00.0,null,Zoë\n");
      assertThat(folder.resolve("out/part-m-00001"))
          .hasContent("3,2024-05-01 12:00:00.0,3.00,null\n");
    }
  }
}
