package io.ladle.dist.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Shared;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Shared.class)
class SqoopIT {
  private static final String SCRIPT =
      """
      set -e
      printf %s "$SQOOP_PASSWORD" > password
      people() {
        sqoop import --connect "$URL" --username "$NAME" --table people -m 1 "$@"
      }
      people --password-file "file://$PWD/password" --columns id,name --where 'id < 3'
      echo "$SQOOP_PASSWORD" | people -P --as-parquetfile --target-dir hive --print-job | ladle plan - --ddl hive
      people --password "$SQOOP_PASSWORD" --hive-import
      """;

  @Test
  void aScriptRunsWithSqoopsFolderLogLineAndExitCode(Distribution ladle, @TempDir Path folder)
      throws Exception {
    Files.createSymbolicLink(folder.resolve("sqoop"), ladle.home().resolve("bin/sqoop"));
    try (TestDatabase database = Shell.database("postgres")) {
      Outcome outcome =
          new Command(folder, "sh", "-c", SCRIPT)
              .with(
                  "PATH", folder + ":" + ladle.home().resolve("bin") + ":" + System.getenv("PATH"))
              .with("XDG_CACHE_HOME", ladle.home().resolveSibling("cache"))
              .with("URL", database.url())
              .with("NAME", database.user())
              .with("SQOOP_PASSWORD", database.password())
              .run()
              .exited(1);

      assertThat(outcome.err())
          .contains("INFO mapreduce.ImportJobBase: Retrieved 2 records.", "ERROR", "hive-site.xml")
          .doesNotContain(database.password());
      assertThat(folder.resolve("people/part-m-00000")).hasContent("1,Ann\n2,Bob\n");
      assertThat(outcome.out()).contains("CREATE EXTERNAL TABLE `people`", "`seen` BIGINT");
    }
  }
}
