package io.ladle.internal.file.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.internal.file.FileJobs;
import io.ladle.internal.format.binary.Duck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SingleFileTest {

  private static final String SINGLE = ", `single`: true";
  private static final String OVERWRITE = ", `mode`: `overwrite`";
  private static final String APPEND = ", `mode`: `append`";
  private static final String MANY = "many.csv, `types`: {`id`: `int32`}";
  private static final List<String> ROWS =
      IntStream.range(0, 300).mapToObj(i -> i + "|n" + i % 7).toList();

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void saveInputs() throws IOException {
    jobs = new FileJobs(folder);
    jobs.save("a.csv", "id,name\n1,ann\n");
    jobs.save("none.csv", "id,name\n");
    jobs.save("many.csv", "id,name\n" + String.join("\n", ROWS).replace('|', ','));
  }

  private String text(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  @ParameterizedTest
  @CsvSource({
    "f.csv, 3, true", "f.TSV.gz, 3, true", "f.jsonl.zst, 3, true", "f.parquet, 3, true",
    "f.csv.bz2, 3, false", "f.avro, 3, false", "f.csv.snappy, 1, false", "f.seq, 1, false"
  })
  void theNameChoosesTheFormatOfOneFileWithTheRowsInOrder(String name, int tasks, boolean duck)
      throws Exception {
    assertThat(jobs.run(MANY, "out/" + name, "`tasks`: 3").tasks()).hasSize(tasks);

    assertThat(jobs.tree("out")).containsExactly(name);
    assertThat(jobs.rows("out/" + name, "`tasks`: 2")).isEqualTo(ROWS);
    if (duck) {
      String sql = name.contains("TSV") ? "FROM read_csv(FILE, delim = '\t')" : "FROM FILE";
      assertThat(Duck.query(folder.resolve("out/" + name), sql)).isEqualTo(ROWS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"f.csv.gz", "f.parquet", "f.avro"})
  void appendsToAFileWithTheSameColumnsAndToNoOther(String name) throws Exception {
    jobs.save("b.csv", "key,name\n2,bob\n");
    jobs.run("a.csv", "out/" + name + APPEND);
    jobs.run("many.csv", "out/" + name + APPEND, "`tasks`: 2");

    assertThat(jobs.rows("out/" + name))
        .isEqualTo(Stream.concat(Stream.of("1|ann"), ROWS.stream()).toList());
    assertThatThrownBy(() -> jobs.run("b.csv", "out/" + name + APPEND))
        .hasMessageContaining("will not add to");
    byte[] whole = Files.readAllBytes(folder.resolve("out/" + name));
    jobs.save("out/" + name, Arrays.copyOf(whole, whole.length - 20));
    assertThatThrownBy(() -> jobs.run("a.csv", "out/" + name + APPEND))
        .hasMessageContaining("cut short");
    assertThat(jobs.tree("out")).containsExactly(name);
  }

  @Test
  void nothingIsAppendedBehindAnOpenQuote() throws Exception {
    jobs.save("out/f.csv", "id,name\n0,5\" disk\n");
    jobs.run("a.csv", "out/f.csv" + APPEND);
    jobs.save("out/f.csv", "id,name\n0,\"cut\n");

    assertThatThrownBy(() -> jobs.run("a.csv", "out/f.csv" + APPEND))
        .hasMessageContaining("ends inside a value");
  }

  @Test
  void twoAppendsAtOnceBothLandAfterALineWithNoEnd() throws Exception {
    jobs.save("out/f.csv", "id,name\n0,old");
    CompletableFuture<?> other =
        CompletableFuture.runAsync(() -> jobs.run("a.csv", "out/f.csv" + APPEND));
    jobs.run("a.csv", "out/f.csv" + APPEND);
    other.get();

    assertThat(text("out/f.csv")).isEqualTo("id,name\n0,old\n1,ann\n1,ann\n");
    assertThat(jobs.tree("out")).containsExactly("f.csv");
  }

  @Test
  void overwriteKeepsPermissionsAndLinksAndChangesNothingIfItFails() throws Exception {
    Path file = jobs.save("out/f.csv", "id,name\n0,old\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Files.createSymbolicLink(folder.resolve("link.csv"), file);

    assertThatThrownBy(() -> jobs.run("a.csv", "link.csv")).hasMessageContaining("exists already");
    assertThatThrownBy(() -> jobs.run("none.csv", "link.csv" + OVERWRITE))
        .hasMessageContaining("empty-input");
    assertThatThrownBy(() -> jobs.run("out/*.csv", "link.csv" + OVERWRITE))
        .hasMessageContaining("the job reads");
    assertThatThrownBy(() -> jobs.run("a.csv, `types`: {`name`: `date`}", "link.csv" + OVERWRITE))
        .hasMessageContaining("not a date");
    assertThat(text("out/f.csv")).isEqualTo("id,name\n0,old\n");

    jobs.run("a.csv", "link.csv" + OVERWRITE);
    assertThat(text("out/f.csv")).isEqualTo("id,name\n1,ann\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
    assertThat(jobs.tree("out")).containsExactly("f.csv");
  }

  @Test
  void noRowsMakeAFileWithTheColumnsWhichNoRowsMayReplace() throws Exception {
    jobs.run("none.csv", "f.csv");
    jobs.run("none.csv", "f.csv" + OVERWRITE);

    assertThat(text("f.csv")).isEqualTo("id,name\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "f.tsv.gz",
        "f.jsonl",
        "f.csv, `header`: false",
        "f, `format`: `text`, `single`: true"
      })
  void verifyReadsTheFileAsItWasWritten(String sink) throws Exception {
    String types =
        ", `types`: {`id`: `int32`, `x`: `float64`, `at`: `timestamp(3)`, `b`: `binary`}";
    jobs.save(
        "t.csv", "id,x,at,b,s\n1,1e20,2024-01-02 03:04:05.1,\\x00ff,C:\\temp\n2,,,,\"\"\n,,,,\n");
    jobs.save("u.csv", text("t.csv").replace("1e20", "2e20"));
    jobs.run("t.csv, `emptyRows`: `keep`, `escapes`: `none`" + types, sink);

    assertThat(jobs.verify("t.csv, `emptyRows`: `keep`, `escapes`: `none`" + types, sink)).isTrue();
    assertThat(jobs.verify("u.csv, `emptyRows`: `keep`, `escapes`: `none`" + types, sink))
        .isFalse();
  }

  @Test
  void aFolderStaysAFolder() throws Exception {
    jobs.run("a.csv", "named.csv, `format`: `csv`");
    jobs.run("a.csv", "old.csv, `format`: `parquet`");
    jobs.run("a.csv", "old.csv" + APPEND);
    jobs.run("a.csv", "parts.tsv, `partitionBy`: `id`" + APPEND);
    jobs.run("a.csv", "parts.tsv, `partitionBy`: `id`" + APPEND);

    assertThat(jobs.tree("named.csv")).contains("part-00000-RUN.csv");
    assertThat(Duck.query(folder.resolve("old.csv/*.parquet"), "FROM FILE")).hasSize(2);
    assertThat(jobs.tree("parts.tsv")).filteredOn("id=1/part-00000-RUN.csv"::equals).hasSize(2);
  }

  @Test
  void eachOfManyTablesGetsItsOwnFile() throws Exception {
    jobs.save("in/x.csv", "id\n1\n");
    jobs.save("in/y.csv", "id\n2\n");
    jobs.run("in, `tables`: `*`", "out/${table}.jsonl");

    assertThat(jobs.tree("out")).containsExactly("x.jsonl", "y.jsonl");
    assertThatThrownBy(() -> jobs.run("in, `tables`: `*`", "all.csv"))
        .hasMessageContaining("${table}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "f.csv, `partitionBy`: `id`; $.sink.partitionBy",
        "f.csv, `maxFileSize`: `1MB`; $.sink.maxFileSize",
        "f.csv, `mode`: `merge`, `key`: `id`; $.sink.mode",
        "f.seq, `mode`: `append`; $.sink.mode",
        "f.txt; $.sink.format",
        "f.parquet.gz; take .gz off",
        "f.csv.gz, `compression`: `zstd`; $.sink.compression",
        ".; is a folder"
      })
  void saysWhatOneFileCannotDo(String sink, String message) {
    assertThatThrownBy(() -> jobs.run("a.csv", sink + SINGLE))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining(message);
  }
}
