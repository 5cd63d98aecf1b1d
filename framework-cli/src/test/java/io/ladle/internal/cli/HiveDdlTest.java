package io.ladle.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.internal.cli.view.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HiveDdlTest {
  private final StringWriter printed = new StringWriter();
  @TempDir Path folder;

  private int plan(String sink) throws IOException {
    return plan("a`b", sink);
  }

  private int plan(String names, String sink) throws IOException {
    Path rows =
        Files.writeString(
            folder.resolve("in.csv"), "id," + names + ",day\n1.5," + names + ",2024-01-01\n");
    Path job =
        Files.writeString(
            folder.resolve("people.json"),
            """
            {"source": {"type": "file", "path": "%s", "types": {"id": "decimal(5,1)", "day": "date"}},
             "sink": {"type": "file", "path": "%s", %s}}
            """
                .formatted(rows, folder.resolve("it's;"), sink));
    PrintWriter out = new PrintWriter(printed, true);
    return new CommandSet(
            new Invocation(new Terminal(out, out, false), List.of(), new CompletableFuture<>()))
        .execute("plan", job.toString(), "--ddl", "hive");
  }

  @Test
  void aSingleFileIsNoTable() throws IOException {
    assertThat(plan("\"single\": true")).isEqualTo(2);
    assertThat(printed.toString()).contains("Hive reads a folder");
  }

  @Test
  void partitionsStandApartAndNamesStayText() throws IOException {
    assertThat(plan("\"partitionBy\": [\"day\"]")).as(printed::toString).isZero();

    assertThat(printed.toString())
        .isEqualTo(
            """
            CREATE EXTERNAL TABLE `people` (
              `id` DECIMAL(5,1),
              `a``b` STRING
            )
            PARTITIONED BY (
              `day` DATE
            )
            STORED AS PARQUET
            LOCATION 'file:%s/it\\'s\\073';
            MSCK REPAIR TABLE `people`;
            """
                .formatted(folder));
  }

  @Test
  void noNameEndsTheStatementOrLeavesAQuoteOpen() throws IOException {
    assertThat(plan("a;b,it's,\"two\nlines\"", "\"format\": \"parquet\""))
        .as(printed::toString)
        .isZero();
    assertThat(printed.toString())
        .contains("  `a\\;b` STRING,\n  `it's` STRING, -- '\n  `two\nlines` STRING,\n");
    assertThat(printed.toString().strip().split("(?<!\\\\);")).hasSize(1);
  }

  @Test
  void anAvroTableHasTheNamesOfItsFilesFields() throws IOException {
    assertThat(plan("a b", "\"format\": \"avro\"")).as(printed::toString).isZero();
    assertThat(printed.toString()).contains("`a_b` STRING");
  }

  @Test
  void textGivesItsDelimitersAndItsNull() throws IOException {
    assertThat(plan("\"format\": \"text\", \"delimiter\": \"\\u0001\", \"null\": \"\\\\N\""))
        .as(printed::toString)
        .isZero();

    assertThat(printed.toString())
        .contains(
            "FIELDS TERMINATED BY '\\001' LINES TERMINATED BY '\\012' NULL DEFINED AS '\\\\N'")
        .doesNotContain("warning");
  }

  @Test
  void filesThatHiveCannotReadAreRefused() throws IOException {
    assertThat(plan("\"format\": \"sequencefile\"")).isEqualTo(2);

    assertThat(printed.toString()).contains("Hive cannot read").doesNotContain("CREATE");
  }
}
