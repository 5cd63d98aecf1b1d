package io.ladle.internal.format.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.ValueLimit;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.BinaryFormatChecks;
import io.ladle.internal.format.binary.FormatFiles;
import io.ladle.internal.format.binary.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrcFormatTest extends BinaryFormatChecks {
  @Override
  protected Format format() {
    return new OrcFormat();
  }

  @Override
  protected Map<String, String> smallParts() {
    return Map.of("stripeSize", "1KB");
  }

  /** One column, from its values' texts. */
  private static Rows parsed(String type, String... texts) {
    Rows rows = Rows.column(type);
    Batch batch = new Batch(rows.schema());
    for (String text : texts) {
      batch.clear();
      if (text == null) {
        batch.vector(0).setNull(0);
      } else {
        TextForm.of(DataType.parse(type)).parse(text, batch.vector(0), 0);
      }
      batch.endRow();
      rows.add(batch);
    }
    return rows;
  }

  private void assertExact(Rows rows) throws IOException {
    assertSame(files.read(files.write(rows)), rows);
    assertSame(files.read(files.write(rows, Map.of("timestamps", "spark"))), rows);
  }

  @Test
  void timesAtEveryEdgeAreExact() throws IOException {
    String[] points = {
      "infinity",
      "-infinity",
      "4713-01-01 00:00:00.000001 BC",
      "0001-01-02 00:00:00",
      "1582-10-10 12:00:00.5",
      "1969-12-31 23:59:58.999999",
      "1969-12-31 23:59:59.000999",
      "1970-01-01 00:00:00.001",
      "9999-12-31 23:59:59.999999"
    };
    assertExact(parsed("timestamp(6)", points));
    assertExact(parsed("instant(6)", points));
    assertExact(parsed("date", "infinity", "-infinity", "0001-01-01 BC", "1582-10-10"));
    for (String type : List.of("timestamp(6)", "instant(9)")) {
      assertExact(Rows.column(type, Long.MAX_VALUE - 1, -Long.MAX_VALUE + 1));
    }
  }

  @Test
  void timestampsAroundTheStartOf1970AreExact() throws IOException {
    Rows lastSecond = parsed("instant(3)", "1969-12-31 23:59:59.001");
    assertSame(files.read(files.write(lastSecond)), lastSecond);

    Random random = new Random(3);
    Object[] micros = new Object[6000];
    for (int row = 0; row < micros.length; row++) {
      // Batches that lose a value in different zones, and some that lose none.
      long hour = random.nextInt(1 + row / 1024 % 3) + (row / 1024 == 4 ? 1 : 0);
      micros[row] = hour * 3_600_000_000L + random.nextLong(row < 1024 ? 0 : -2_000_000, 2_000_000);
    }
    assertExact(Rows.column("timestamp(6)", micros));
    assertExact(
        parsed(
            "list<timestamp(9)>", "[\"1970-01-01 00:00:00.5\",\"1969-12-31 23:59:59.999999999\"]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          date | portable | 0001-01-01 | 0001-12-31 BC
          date | spark | -infinity | 0001-01-02 BC
          date | portable | 1582-10-04 | 1582-10-05
          date | portable | 1582-10-15 | 1582-10-14
          timestamp(6) | portable | 1582-10-04 23:59:59.999999 | 1582-10-05 00:00:00
          timestamp(6) | portable | -infinity | 0044-03-15 12:00:00 BC
          instant(6) | spark | 0001-01-01 00:00:00Z | 0001-01-01 00:00:00+01
          instant(9) | spark | 1969-12-31 23:59:59.000999999 | 1969-12-31 23:59:59.001
          instant(3) | spark | 1970-01-01 00:00:00 | 1969-12-31 23:59:59.999
          instant(3) | portable | 1969-12-31 23:59:59.001 | 1582-10-10 00:00:00
          list<struct<n:int8,d:date>> | portable | [null,{"n":1},{"d":"1582-10-15"}] | [{"n":1},{"d":"1582-10-10"}]
          map<date,list<int8>> | portable | {"1582-10-15":[1]} | {"2024-01-01":[],"1582-10-10":null}
          """)
  void whatOtherReadersWouldChangeIsBeyondTheLimit(
      String type, String timestamps, String within, String beyond) {
    Rows rows = parsed(type, within, beyond);
    Batch batch = new Batch(rows.schema());
    rows.fill(batch, 0);
    ValueLimit limit =
        format()
            .limit(DataType.parse(type), Options.of(Map.of("timestamps", timestamps)))
            .orElseThrow();

    limit.check(batch.vector(0), 0);
    assertThatThrownBy(() -> limit.check(batch.vector(0), 1)).hasMessageContaining("Parquet");
  }

  @Test
  void sparksOwnTimestampsHaveNoLimit() {
    assertThat(format().limit(DataType.timestamp(6), Options.of(Map.of("timestamps", "spark"))))
        .isEmpty();
  }

  @Test
  void namesThatTheLibraryWouldParseAreKept() throws IOException {
    List<DataType.Member> members =
        Stream.of("a`b", "`c`", "", "d.e:f")
            .map(name -> new DataType.Member(name, DataType.INT32))
            .toList();
    Schema schema = Schema.of(new Column("x`", DataType.struct(members)));
    assertExact(Rows.of(schema, new Object[] {"{\"a`b\":1,\"`c`\":2,\"\":3,\"d.e:f\":4}"}));
  }

  @Test
  void aStoredFileTellsHowToWriteTimesBesideIt() throws IOException {
    for (String type : List.of("timestamp(0)", "list<instant(9)>")) {
      for (String choice : List.of("portable", "spark")) {
        Map<String, String> keys = Map.of("timestamps", choice);
        InputFile stored = new FormatFiles.Local(files.write(Rows.column(type), keys));
        assertThat(format().toMatch(stored, Rows.column(type).schema())).isEqualTo(keys);
      }
    }
  }

  @Test
  void zerosKeepTheirSignsAndEmptyStringsAreNotNull() throws IOException {
    assertExact(Rows.column("float64", 0.0, -0.0, 0.0));
    assertExact(Rows.column("float32", -0.0, 0.0));
    assertExact(Rows.column("string", Collections.nCopies(50, "").toArray()));
  }

  @Test
  void nestedValuesAreExactOverManyStripes() throws IOException {
    String[] values = {
      "[]",
      null,
      "[null,{\"n\":null,\"m\":null,\"u\":null},{\"n\":[],\"m\":{},\"u\":null}]",
      """
      [{"n":[[1.50,null,-99999999999999999999.99],null,[]],
        "m":{"09:30:00":{"at":"-infinity","s":"a\\"é"},"24:00:00":null},
        "u":"00112233-4455-6677-8899-aabbccddeeff"}]"""
    };
    Random random = new Random(5);
    Rows rows =
        parsed(
            "list<struct<n:list<list<decimal(22,2)>>,m:map<time(0),struct<at:timestamp(3),s:string>>,u:uuid>>",
            Stream.generate(() -> values[random.nextInt(4)]).limit(3000).toArray(String[]::new));
    assertExact(rows);
    assertSame(files.read(files.write(rows, smallParts()), 100, 2000), rows);
  }

  @Test
  void joinedFilesHaveAllTheirRowsWhateverTheirBlocks() throws IOException {
    Rows rows = Rows.random(31, 1500);
    Path empty = files.write(Rows.of(rows.schema()));
    List<InputFile> parts =
        Stream.of(files.write(rows, smallParts()), empty, files.write(rows))
            .<InputFile>map(FormatFiles.Local::new)
            .toList();
    FileJoiner joiner = format().joiner(Options.of(Map.of())).orElseThrow();
    joiner.checkStored(parts.get(0), parts.get(1));
    Path joined = files.folder().resolve("joined.orc");
    try (OutputStream out = Files.newOutputStream(joined)) {
      joiner.join(parts, out);
    }
    Rows twice = new Rows(rows.schema(), new ArrayList<>(rows.cells()));
    twice.cells().addAll(rows.cells());
    assertSame(files.read(joined), twice);

    for (Path other :
        List.of(
            files.write(rows, Map.of("compression", "zstd")), files.write(Rows.column("date")))) {
      assertThatThrownBy(() -> joiner.checkStored(new FormatFiles.Local(other), parts.get(1)))
          .hasMessageContaining("columns, types and compression");
    }
  }

  @Test
  void textThatStartsWithItsLettersIsNotOrc() throws IOException {
    assertThat(format().recognizes("ORCID\tname\r\n1\tAda\r\n")).isFalse();
    for (String codec : List.of("none", "snappy")) {
      Path file = files.write(Rows.column("string", "x"), Map.of("compression", codec));
      String head = new String(Files.readAllBytes(file), 0, 64, StandardCharsets.ISO_8859_1);
      assertThat(format().recognizes(head)).as(codec).isTrue();
    }
  }

  @Test
  void randomDamageGivesAllRowsOrAWordedError() throws IOException {
    Path file = files.write(Rows.random(22, 20));
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(23);
    int errors = 0;
    for (int round = 0; round < 150; round++) {
      byte[] bytes = whole.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Files.write(file, bytes);
      try {
        FormatFiles.Task task = new FormatFiles.Task();
        Rows rows = files.read(new FormatFiles.Local(file), Map.of(), 1 << 20, task);
        assertThat(rows.cells().size() + task.rejected().size()).isEqualTo(20);
      } catch (LadleException worded) {
        errors++;
      }
    }
    assertThat(errors).isPositive();
  }
}
