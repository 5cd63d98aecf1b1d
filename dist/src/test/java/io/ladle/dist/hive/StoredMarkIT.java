package io.ladle.dist.hive;

import static io.ladle.dist.harness.StoredSamples.RELEASE_0_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Shared;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * The sample is a table, as Hive prints it, whose job of many tables was killed before it took its
 * mark off.
 */
@ExtendWith(Shared.class)
@Tag("heavy")
final class StoredMarkIT {
  @Test
  void aTableThatStillHasItsMakersMarkIsMadeAgainOnce(Distribution ladle, @TempDir Path folder)
      throws Exception {
    try (HiveJobs jobs = new HiveJobs(ladle, folder)) {
      Path database = jobs.location().getParent();
      RELEASE_0_2.unpack("hive/warehouse", database, Map.of());
      jobs.ask(RELEASE_0_2.text("hive/table.sql").replace("@DIR@", database.toString()));
      assertThat(jobs.ask("SELECT * FROM DB.t")).containsExactly("a|1");
      Path tables = Files.createDirectory(folder.resolve("tables"));
      Files.writeString(tables.resolve("t.csv"), "k,n\nb,2\n");
      Files.writeString(tables.resolve("u.csv"), "k,n\nb,2\n");
      String source =
          "`type`: `file`, `path`: `%s`, `header`: true, `tables`: {`include`: `*`}"
              .formatted(tables);
      String sink = "`type`: `hive`, `table`: `%s.${table}`".formatted(jobs.database);

      jobs.run(source, sink);

      assertThat(jobs.ask("SELECT * FROM DB.t")).containsExactly("b|2");
      assertThatThrownBy(() -> jobs.run(source, sink)).hasMessageContaining("exists already");
    }
  }
}
