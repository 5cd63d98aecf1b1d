package io.ladle.dist.s3;

import static io.ladle.dist.harness.StoredSamples.RELEASE_0_2;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample is an object, its metadata, and a state folder that lacks its run's outcome. */
@Tag("heavy")
final class StoredObjectTest {
  @Test
  void anObjectsMetadataTellsAStateFolderThatAKilledRunHadLanded(@TempDir Path folder)
      throws Exception {
    try (Lake lake = new Lake();
        TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, day text, name text)",
          "INSERT INTO t VALUES (1, 'a', 'old'), (2, 'b', 'new')");
      RELEASE_0_2.unpack("s3-file", folder, Map.of("@BUCKET@", lake.bucket));
      String[] metadata = RELEASE_0_2.text("s3-file/metadata.txt").strip().split("=", 2);
      lake.minio
          .client()
          .putObject(
              put ->
                  put.bucket(lake.bucket).key("t.csv").metadata(Map.of(metadata[0], metadata[1])),
              folder.resolve("t.csv"));

      lake.run(
          Lake.job(
              Jobs.jdbc(database, "'table': 't', 'incremental': 'id'"),
              lake.at("t.csv", ", 'mode': 'append'"),
              ", 'state': '" + folder + "/state'"));

      assertThat(lake.read("t.csv")).containsExactly("1,a,old", "2,b,new");
    }
  }
}
