package io.ladle.internal.format.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for each of the binary formats, beyond the test kit's contract for all formats. */
public abstract class BinaryFormatChecks {
  protected FormatFiles files;

  protected abstract Format format();

  /** The sink's keys with which a file of a few megabytes has many parts. */
  protected Map<String, String> smallParts() {
    return Map.of();
  }

  @BeforeEach
  void start(@TempDir Path folder) {
    files = new FormatFiles(format(), folder);
  }

  /** Compares cell by cell, so that a failure names one cell and not a million. */
  public static void assertSame(Rows actual, Rows expected) {
    assertThat(actual.schema()).isEqualTo(expected.schema());
    assertThat(actual.cells().size()).isEqualTo(expected.cells().size());
    for (int row = 0; row < expected.cells().size(); row++) {
      for (int i = 0; i < expected.schema().size(); i++) {
        Object cell = expected.cells().get(row).get(i);
        if (!Objects.equals(actual.cells().get(row).get(i), cell)) {
          throw new AssertionError("row " + row + " differs in " + expected.schema().column(i));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1,0", "2,1", "3,9", "4,1024", "5,1025", "6,2500"})
  void everyTypeReadsBackWithItsSchema(long seed, int count) throws IOException {
    Rows rows = Rows.random(seed, count);
    assertSame(files.read(files.write(rows)), rows);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"7,2500", "8,22000"})
  void everyTypeReadsBackFromManyRows(long seed, int count) throws IOException {
    everyTypeReadsBackWithItsSchema(seed, count);
  }

  @Test
  void everyCodecReadsBack() throws IOException {
    Rows rows = Rows.random(11, 200);
    Option<?> compression = format().writeOptions().get(0);
    assertThat(compression.choices()).contains("none", "snappy");
    long plain = Files.size(files.write(rows, Map.of("compression", "none")));
    for (String codec : compression.choices()) {
      Path file = files.write(rows, Map.of("compression", codec));
      assertSame(files.read(file), rows);
      assertThat(Files.size(file) < plain).as(codec).isEqualTo(!codec.equals("none"));
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"none", "snappy"})
  void eachRowIsInOneRangeWhereverTheFileIsCut(String codec) throws IOException {
    Object[] values = IntStream.range(0, 6000).mapToObj(n -> n + "x".repeat(600)).toArray();
    Rows rows = Rows.column("string", values);
    Map<String, String> keys = new HashMap<>(smallParts());
    keys.put("compression", codec);
    Path file = files.write(rows, keys);
    long size = Files.size(file);
    assertSame(files.read(file, new Random(12).longs(40, 0, size).sorted().toArray()), rows);

    // Cuts at every byte around the start, and around the first place where rows change hands.
    long low = 0;
    for (long high = size; high - low > 1; ) {
      long middle = (low + high) / 2;
      if (count(file, 0, middle) < 2500) {
        low = middle;
      } else {
        high = middle;
      }
    }
    assertThat(count(file, 0, low)).isPositive();
    // A codec leaves the start as it is.
    int start = codec.equals("none") ? 260 : 0;
    LongStream cuts =
        LongStream.concat(LongStream.range(0, start), LongStream.range(low - 25, low + 25));
    assertSame(files.read(file, cuts.toArray()), rows);
  }

  private long count(Path file, long start, long end) throws IOException {
    FileRange range = new FileRange(new FormatFiles.Local(file), start, end);
    long count = 0;
    try (BatchReader reader =
        format().read(range, Schema.of(), Options.of(Map.of()), 1 << 20, new FormatFiles.Task())) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        count += batch.size();
        assertThat(batch.position(batch.size() - 1)).isEqualTo(count);
      }
    }
    return count;
  }

  @Test
  void namesThatDifferOnlyInOddCharactersStayDistinct() throws IOException {
    List<Column> columns =
        Stream.of(
                "net-price",
                "net_price",
                "数量",
                "単価",
                "value",
                "class",
                "p#1",
                "p$1",
                "1",
                "Id",
                "id",
                "")
            .map(name -> new Column(name, DataType.INT32))
            .toList();
    Object[] row = IntStream.range(0, columns.size()).boxed().toArray();
    Rows rows = Rows.of(new Schema(columns, List.of("p$1", "数量")), row);
    assertSame(files.read(files.write(rows)), rows);
  }

  @Test
  void aValuePastTheLimitIsRejectedAndTheOtherRowsArrive() throws IOException {
    Path file = files.write(Rows.column("string", "a", "b".repeat(101), null, "d"));
    FormatFiles.Task task = new FormatFiles.Task();
    assertSame(
        files.read(new FormatFiles.Local(file), Map.of(), 100, task),
        Rows.column("string", "a", null, "d"));
    assertThat(task.rejected()).hasSize(1);
    assertThat(task.rejected().get(0).position()).isEqualTo(2);
    assertThat(task.rejected().get(0).column()).isEqualTo("v");
    assertThat(task.rejected().get(0).reason()).contains("maxValueSize");
  }

  @Test
  void textThatIsNotUtf8IsRejected() throws IOException {
    Path file = files.write(Rows.column("string", ByteBuffer.wrap(new byte[] {'a', -23}), "ok"));
    FormatFiles.Task task = new FormatFiles.Task();
    assertSame(
        files.read(new FormatFiles.Local(file), Map.of(), 100, task), Rows.column("string", "ok"));
    assertThat(task.rejected()).singleElement().asString().contains("UTF-8");
  }

  @Test
  void aNullInAColumnThatAllowsNoneIsRefusedByName() {
    Rows rows = Rows.of(Schema.of(new Column("id", DataType.INT32, false, null)), new Object[1]);
    assertThatThrownBy(() -> files.write(rows))
        .isInstanceOf(LadleException.class)
        .hasMessageContainingAll("\"id\"", "NOT NULL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "snappy"})
  void aFileThatIsCutShortIsAnErrorAndNotFewerRows(String codec) throws IOException {
    Path file = files.write(Rows.random(13, 300), Map.of("compression", codec));
    byte[] whole = Files.readAllBytes(file);
    for (int length :
        new int[] {0, 3, 100, whole.length / 2, whole.length - 17, whole.length - 1}) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> files.read(file), "%d of %d bytes", length, whole.length)
          .isInstanceOf(LadleException.class)
          .hasMessageContaining("damaged");
    }
  }

  @Test
  void aFileOfAnotherFormatIsNamedAsSuch() throws IOException {
    Path file = Files.writeString(files.folder().resolve("data"), "id,name\n1,Ada\n".repeat(50));
    assertThatThrownBy(() -> files.read(file))
        .isInstanceOf(LadleException.class)
        .hasMessageContainingAll("is not", "\"format\"");
  }

  @Test
  void aFaultOfTheStorageStaysOneThatARetryMayMend() throws IOException {
    IOException lost = new IOException("connection reset");
    InputFile failing =
        new InputFile() {
          @Override
          public String name() {
            return "data";
          }

          @Override
          public long length() {
            return 1000;
          }

          @Override
          public SeekableStream open() {
            return new SeekableStream() {
              @Override
              public long position() {
                return 0;
              }

              @Override
              public void seek(long position) {}

              @Override
              public int read() throws IOException {
                throw lost;
              }

              @Override
              public int read(byte[] into, int offset, int length) throws IOException {
                throw lost;
              }
            };
          }
        };
    assertThatThrownBy(() -> format().schema(failing, Options.of(Map.of()), List.of()))
        .isSameAs(lost);
  }

  @Test
  @Tag("slow")
  void wideTablesAndHugeRowsFitASmallHeapSeveralAtOnce() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeap.class.getName(),
                format().getClass().getName(),
                files.folder().toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output).contains("rows [56, 56, 4000, 4000]");
  }
}
