package io.ladle.internal.file.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowBuckets;
import io.ladle.internal.file.FileJobs;
import io.ladle.internal.format.binary.Duck;
import io.ladle.internal.format.binary.Rows;
import java.io.File;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() {
    jobs = new FileJobs(folder);
  }

  @Test
  void anyValueNamesAFolderThatLadleAndDuckDbReadBack() throws Exception {
    List<String> values =
        List.of("a/b", "..", "x=y", "50%", "%41", "a+b c", "q?*[1]:", "l\nf", "null", "_hid", "");
    StringBuilder text = new StringBuilder("k,n\n,0\n");
    List<String> rows = new ArrayList<>(List.of("NULL|0"));
    for (String value : values) {
      text.append('"').append(value).append("\",").append(rows.size()).append('\n');
      rows.add(value + "|" + rows.size());
    }
    jobs.save("in.csv", text.toString());

    jobs.run("in.csv", "out, `partitionBy`: `k`, `emptyPartition`: `keep`");

    assertThat(folder.resolve("out").toFile().list())
        .contains("k=a%2Fb", "k=..", "k=50%25", "k=__HIVE_DEFAULT_PARTITION__");
    assertThat(jobs.rows("out")).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(
            Duck.query(
                folder.resolve("out/*/*.parquet"), "SELECT coalesce(k, 'NULL'), n FROM FILE"))
        .containsExactlyInAnyOrderElementsOf(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv", "jsonl", "text", "avro", "sequencefile"})
  void partitionsReadBackWithTheirTypesAndPlaces(String format) throws Exception {
    jobs.save("in.csv", "day,v,at\n2024-02-29,a,1.50\n2024-03-01,b,\n2024-02-29,c,1.50\n");
    String source = "in.csv, `types`: {`day`: `date`, `at`: `decimal(4,2)`}";

    jobs.run(source, "out, `partitionBy`: [`at`, `day`], `format`: `" + format + "`");

    assertThat(jobs.columns("out")).containsExactly("day date", "v string", "at decimal(4,2)");
    assertThat(jobs.rows("out"))
        .containsExactly("2024-02-29|a|1.50", "2024-02-29|c|1.50", "2024-03-01|b|NULL");
    assertThat(jobs.rows("out/at=1.50, `columns`: `day`"))
        .containsExactly("2024-02-29", "2024-02-29");
  }

  @Test
  void appendJoinsPartitionsAndOverwriteDropsThoseThatAreGone() throws Exception {
    jobs.save("a.csv", "k,n\na,1\nb,2\n");
    jobs.save("b.csv", "k,n\nb,3\nc,4\n");
    jobs.save("none.csv", "k,n\n");
    String sink = "out, `partitionBy`: `k`, `mode`: ";

    jobs.run("a.csv", sink + "`append`");
    jobs.run("b.csv", sink + "`append`");
    assertThat(jobs.rows("out")).containsExactly("a|1", "b|2", "b|3", "c|4");
    jobs.run("b.csv", sink + "`overwrite`, `replace`: `all`");
    assertThat(jobs.rows("out")).containsExactly("b|3", "c|4");
    assertThat(folder.resolve("out/k=a")).doesNotExist();
    jobs.run("none.csv", sink + "`overwrite`, `replace`: `all`", "`allow`: [`empty-input`]");
    assertThat(jobs.rows("out")).isEmpty();
    assertThat(jobs.columns("out")).containsExactly("k string", "n string");
  }

  @Test
  void theEmptyStringIsABadRowUnlessItMayPassForNull() throws Exception {
    jobs.save("in.csv", "k,n\n,1\n\"\",2\n");

    assertThatThrownBy(() -> jobs.run("in.csv", "out, `partitionBy`: `k`"))
        .hasMessageContainingAll("in.csv, line 3, column \"k\"", "emptyPartition");
    jobs.run("in.csv", "out, `partitionBy`: `k`, `emptyPartition`: `null`");

    assertThat(jobs.rows("out")).containsExactly("NULL|1", "NULL|2");
  }

  @ParameterizedTest
  @CsvSource({
    "year, timestamp, 1969 2024",
    "month, instant, 1969-12 2024-02",
    "day, timestamp(9), 1969-12-31 2024-02-29",
    "hour, timestamp, 1969-12-31-23 2024-02-29-00 2024-02-29-09"
  })
  void aPeriodNamesFoldersAndItsColumnStaysInTheFiles(String period, String type, String values)
      throws Exception {
    jobs.save(
        "in.csv",
        "at,n\n1969-12-31 23:59:59.5,1\n2024-02-29 00:00:00,2\n,3\n2024-02-29 09:30:00,4\n");
    String source = "in.csv, `types`: {`at`: `" + type + "`}";
    String sink = "out, `partitionBy`: `" + period + "(AT)`, `mode`: ";

    jobs.run(source, sink + "`append`");
    jobs.run(source, sink + "`overwrite`, `replace`: `partitions`");
    jobs.run(source, sink + "`append`");

    assertThat(folder.resolve("out").toFile().list((out, name) -> name.contains("=")))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of((values + " __HIVE_DEFAULT_PARTITION__").split(" "))
                .map(value -> "at_" + period + "=" + value)
                .toList());
    assertThat(jobs.rows("out"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(jobs.rows(source).stream(), jobs.rows(source).stream()).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "hour(d), needs a timestamp",
    "day(n), needs a date",
    "year(d), named like the column"
  })
  void aPeriodThatCannotNameFoldersIsRefused(String entry, String reason) throws Exception {
    jobs.save("in.csv", "d,n,D_Year\n2024-02-29,1,x\n");

    assertThatThrownBy(
            () -> jobs.run("in.csv, `types`: {`d`: `date`}", "out, `partitionBy`: `" + entry + "`"))
        .hasMessageContaining(reason);
  }

  @Test
  void anAppendThatEvolvesAddsAColumn() throws Exception {
    jobs.save("a.csv", "a\n1\n");
    jobs.save("b.csv", "a,b\n2,x\n");

    jobs.run("a.csv", "out");
    jobs.run("b.csv", "out, `mode`: `append`, `evolve`: true");

    assertThat(jobs.rows("out")).containsExactly("1|NULL", "2|x");
  }

  @Test
  void aValueTooLongForAFolderIsABadRow() throws Exception {
    jobs.save("in.csv", "k,n\na,1\n" + "/".repeat(100) + ",2\n");

    assertThatThrownBy(() -> jobs.run("in.csv", "out, `partitionBy`: `k`"))
        .hasMessageContainingAll("in.csv, line 3, column \"k\"", "more than 255 bytes");
  }

  @Test
  void tooManyPartitionsAreRefusedBeforeAnyIsWritten() throws Exception {
    jobs.save("in.csv", "k,n\n" + lines(20_001, i -> i + ",x"));

    assertThatThrownBy(() -> jobs.run("in.csv", "out, `partitionBy`: `k`"))
        .hasMessageContaining("more than 20000 partitions");
    assertThat(jobs.tree("")).containsExactly("in.csv");
  }

  @Test
  void bucketsKeepEachGroupsRowsInOrderHoweverOftenTheySpill() throws Exception {
    Rows rows = Rows.random(1, 3000);
    int[] all = IntStream.range(0, rows.schema().size()).toArray();
    Random random = new Random(1);
    List<RowBuckets.Bucket> groups = Stream.generate(RowBuckets.Bucket::new).limit(40).toList();
    List<List<List<Object>>> expected =
        Stream.<List<List<Object>>>generate(ArrayList::new).limit(40).toList();
    try (RowBuckets buckets = new RowBuckets(rows.schema(), all, 50_000)) {
      Batch batch = new Batch(rows.schema());
      for (int next = 0; next < rows.cells().size(); next += batch.size()) {
        rows.fill(batch, next);
        for (int row = 0; row < batch.size(); row++) {
          int group = random.nextInt(1 + random.nextInt(40));
          buckets.add(groups.get(group), batch, row);
          expected.get(group).add(rows.cells().get(next + row));
        }
      }
      for (int group = 0; group < 40; group++) {
        Rows read = Rows.of(rows.schema());
        buckets.drain(groups.get(group), read::add);
        assertThat(read.cells()).isEqualTo(expected.get(group));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "parquet,snappy",
    "orc,snappy",
    "orc,none",
    "csv,none",
    "csv,zstd",
    "csv,gzip",
    "jsonl,none",
    "text,none",
    "avro,snappy",
    "sequencefile,none"
  })
  void filesRollJustBelowTheLimitAndKeepTheRowsOrder(String format, String codec) throws Exception {
    Random random = new Random(2);
    String lines = lines(50_000, i -> i + "," + new BigInteger(160, random).toString(36));
    jobs.save("in.csv", "id,v\n" + lines);

    jobs.run(
        "in.csv",
        "out, `maxFileSize`: `400KB`, `format`: `%s`, `compression`: `%s`"
            .formatted(format, codec));

    File[] parts = folder.resolve("out").toFile().listFiles((in, name) -> name.startsWith("part-"));
    Arrays.sort(parts);
    assertThat(parts).hasSizeGreaterThan(2).allMatch(part -> part.length() <= 400 << 10);
    assertThat(Arrays.copyOf(parts, parts.length - 1)).allMatch(part -> part.length() > 200 << 10);
    assertThat(jobs.rows("out")).isEqualTo(lines.replace(',', '|').lines().toList());
  }

  @Test
  void aRowAboveTheLimitGetsAFileOfItsOwn() throws Exception {
    jobs.save("in.csv", "k,v\na,1\na," + "x".repeat(5000) + "\na,2\n");

    jobs.run("in.csv", "out, `maxFileSize`: `1KB`, `format`: `csv`, `partitionBy`: `k`");

    assertThat(jobs.tree("out/k=a")).hasSize(3).contains("part-00000-RUN-00002.csv");
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
