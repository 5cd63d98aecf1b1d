package io.ladle.internal.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Options;
import io.ladle.internal.file.FileJobs;
import io.ladle.internal.format.binary.Duck;
import io.ladle.internal.format.binary.FormatFiles;
import io.ladle.internal.format.binary.FormatFiles.Task;
import io.ladle.internal.format.binary.Rows;
import io.ladle.internal.format.delimited.CsvFormat;
import io.ladle.internal.format.delimited.SqoopTextFormat;
import io.ladle.internal.format.jsonl.JsonLinesFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every text format. */
class TextFormatsTest {

  @TempDir Path folder;

  static Stream<Arguments> layouts() {
    return Stream.of(
        Arguments.of(new CsvFormat(), Map.of()),
        Arguments.of(new CsvFormat(), Map.of("delimiter", "-", "quote", "'", "null", "0")),
        Arguments.of(new CsvFormat(), Map.of("delimiter", " ", "header", false, "null", "\\N")),
        Arguments.of(new JsonLinesFormat(), Map.of()),
        Arguments.of(new JsonLinesFormat(), Map.of("json", "text")),
        Arguments.of(new SqoopTextFormat(), Map.of("escape", "\\")),
        Arguments.of(
            new SqoopTextFormat(), Map.of("escape", "\\", "quote", "\"", "terminator", ":")));
  }

  private static List<List<Object>> read(
      Format format, InputFile file, Schema schema, Map<String, ?> keys, Task task, long... cuts)
      throws IOException {
    Rows rows = Rows.of(schema);
    for (int i = 0; i <= cuts.length; i++) {
      FileRange range =
          new FileRange(file, i == 0 ? 0 : cuts[i - 1], i == cuts.length ? file.length() : cuts[i]);
      try (BatchReader reader = format.read(range, schema, Options.of(keys), 1 << 20, task)) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          rows.add(batch);
        }
      }
    }
    return rows.cells();
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyTypeReadsBackExactlyWhereverTheFileIsCut(Format format, Map<String, ?> keys)
      throws IOException {
    for (int seed = 0; seed < 4; seed++) {
      Rows rows = Rows.random(seed, 400);
      InputFile file = new FormatFiles.Local(new FormatFiles(format, folder).write(rows, keys));
      long[] cuts = new Random(seed).longs(12, 1, file.length()).sorted().toArray();
      Task task = new Task();

      List<List<Object>> read =
          read(format, file, rows.schema(), format.readBack(Options.of(keys)), task, cuts);

      assertThat(task.rejected()).isEmpty();
      assertThat(read).hasSameSizeAs(rows.cells());
      for (int row = 0; row < read.size(); row++) {
        assertThat(read.get(row)).as("seed %d, row %d", seed, row).isEqualTo(rows.cells().get(row));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aDamagedFileGivesRowsBadRowsOrAMessageAndNeverACrash(Format format, Map<String, ?> keys)
      throws IOException {
    Rows rows = Rows.random(9, 3);
    byte[] whole = Files.readAllBytes(new FormatFiles(format, folder).write(rows, keys));
    byte[] marks = "\"',\\\n\r{}[]: \0e-.9".getBytes(UTF_8);
    Random random = new Random(9);
    int refused = 0;
    for (int round = 0; round < 500; round++) {
      byte[] text =
          Arrays.copyOf(whole, round % 5 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
      for (int i = random.nextInt(6); i >= 0; i--) {
        text[random.nextInt(text.length)] =
            random.nextBoolean() ? marks[random.nextInt(marks.length)] : (byte) random.nextInt();
      }
      Task task = new Task();
      Map<String, String> stored = format.readBack(Options.of(keys));
      try {
        format.schema(new Memory("f", text), Options.of(stored), List.of());
        read(
            format,
            new Memory("f", text),
            rows.schema(),
            stored,
            task,
            1 + random.nextInt(text.length));
        refused += task.rejected().isEmpty() ? 0 : 1;
      } catch (LadleException worded) {
        refused++;
      }
    }
    assertThat(refused).isBetween(250, 500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd", "bzip2", "deflate", "snappy"})
  void eachCodecReadsBackAndAFileCutShortIsAnError(String codec) throws IOException {
    Format format = new CsvFormat();
    Rows rows = Rows.random(5, 1000);
    Path file = new FormatFiles(format, folder).write(rows, Map.of("compression", codec));
    byte[] bytes = Files.readAllBytes(file);
    String name = file.getFileName().toString();

    assertThat(
            read(format, new Memory(name, bytes), rows.schema(), Map.of(), new Task())
                .equals(rows.cells()))
        .isTrue();
    for (int length : List.of(bytes.length / 3, bytes.length / 2, bytes.length - 3)) {
      InputFile cut = new Memory(name, Arrays.copyOf(bytes, length));
      assertThatThrownBy(() -> read(format, cut, rows.schema(), Map.of(), new Task()))
          .as("cut to %d of %d", length, bytes.length)
          .hasMessageContaining("cut short");
    }
  }

  @ParameterizedTest
  @CsvSource({"csv,none", "csv,gzip", "csv,zstd", "jsonl,none", "jsonl,gzip"})
  void duckDbReadsTheSameValuesAsFromParquet(String format, String codec) throws Exception {
    FileJobs jobs = new FileJobs(folder);
    Duck.query(
        folder.resolve("in.parquet"),
        """
        COPY (SELECT i, i % 2 = 0 AS b, (i / 7)::decimal(30,9) AS d, exp(i - 150) AS f,
          DATE '1582-10-01' + i::int AS day, TIMESTAMP '1969-12-31 23:59:59.999901' + to_microseconds(i) AS ts,
          [NULL, '', 'null', 'a,"b"', e'c\\r\\nd', '\\N', ' 城🚲 ', chr(1)][i % 8 + 1] AS s
        FROM range(300) t(i)) TO FILE""");
    jobs.run("in.parquet", "out, `format`: `%s`, `compression`: `%s`".formatted(format, codec));
    String columns =
        "columns = {i: bigint, b: boolean, d: 'varchar', f: double, day: date, ts: timestamp, s: varchar}";
    String reader =
        format.equals("csv") ? "read_csv(FILE, allow_quoted_nulls = false, " : "read_json(FILE, ";
    String shown = "SELECT i, b, round(d::double, 9), f, day, ts, coalesce('<' || s, '-') FROM ";

    assertThat(Duck.query(folder.resolve("out/part-*"), shown + reader + columns + ")"))
        .hasSize(300)
        .isEqualTo(Duck.query(folder.resolve("in.parquet"), shown + "FILE"));
  }
}
