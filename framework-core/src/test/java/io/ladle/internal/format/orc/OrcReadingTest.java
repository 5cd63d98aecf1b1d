package io.ladle.internal.format.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.FormatFiles;
import io.ladle.internal.format.binary.Rows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.CompressionKind;
import org.apache.orc.EncryptionAlgorithm;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that the library writes as Hive and others set it up. */
class OrcReadingTest {
  private FormatFiles files;

  @BeforeEach
  void start(@TempDir Path folder) {
    files = new FormatFiles(new OrcFormat(), folder);
  }

  private Path written(
      String schema,
      UnaryOperator<OrcFile.WriterOptions> settings,
      int rows,
      Consumer<VectorizedRowBatch> filler)
      throws IOException {
    TypeDescription root = TypeDescription.fromString(schema);
    OrcFile.WriterOptions options = OrcFile.writerOptions(new Configuration(false));
    Path file = Files.createTempFile(files.folder(), "other", ".orc");
    options.setSchema(root).overwrite(true).useUTCTimestamp(true);
    var target = new org.apache.hadoop.fs.Path(file.toUri());
    try (Writer writer = OrcFile.createWriter(target, settings.apply(options))) {
      VectorizedRowBatch batch = root.createRowBatch(Math.max(1, rows));
      batch.reset();
      filler.accept(batch);
      batch.size = rows;
      writer.addRowBatch(batch);
    }
    return file;
  }

  private static void setText(Object vector, int row, String text) {
    ((BytesColumnVector) vector).setVal(row, text.getBytes(StandardCharsets.UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"})
  void hivesOwnTypesArriveInEachCodec(CompressionKind codec) throws IOException {
    Path file =
        written(
            "struct<c:char(5),v:varchar(9),u:uniontype<int,string>,m:map<array<int>,int>,e:struct<>>",
            options -> options.compress(codec),
            2,
            batch -> {
              for (int row = 0; row < 2; row++) {
                setText(batch.cols[0], row, "ab");
                setText(batch.cols[1], row, "é ");
              }
              UnionColumnVector union = (UnionColumnVector) batch.cols[2];
              ((LongColumnVector) union.fields[0]).vector[0] = 7;
              union.tags[1] = 1;
              setText(union.fields[1], 1, "x");
              ((MapColumnVector) batch.cols[3]).lengths[1] = 1;
            });
    Rows rows = files.read(file);
    assertThat(rows.types())
        .isEqualTo(
            "string(5) string(9) struct<member0:int32,member1:string>"
                + " list<struct<key:list<int32>,value:int32>> json");
    assertThat(rows.text())
        .containsExactly(
            "ab|é |{\"member0\":7,\"member1\":null}|[]|{}",
            "ab|é |{\"member0\":null,\"member1\":\"x\"}|[{\"key\":[],\"value\":0}]|{}");
  }

  @Test
  void julianDaysKeepTheirDatesAndEras() throws IOException {
    // 15 March 44 BC and 4 October 1582, as the Julian calendar counts them from 1970.
    long[] days = {-735_162, -141_428};
    Path file =
        written(
            "struct<d:date,t:timestamp>",
            options -> options.setProlepticGregorian(false),
            2,
            batch -> {
              for (int row = 0; row < 2; row++) {
                ((LongColumnVector) batch.cols[0]).vector[row] = days[row];
                ((TimestampColumnVector) batch.cols[1]).time[row] = days[row] * 86_400_000;
              }
            });
    assertThat(files.read(file).text())
        .containsExactly(
            "0044-03-15 (BC)|0044-03-15 (BC) 00:00:00", "1582-10-04|1582-10-04 00:00:00");
  }

  @Test
  void nanosecondsAreNeverDropped() throws IOException {
    Path file =
        written(
            "struct<t:timestamp>",
            options -> options,
            1,
            batch -> ((TimestampColumnVector) batch.cols[0]).nanos[0] = 5);
    FormatFiles.Local local = new FormatFiles.Local(file);
    FormatFiles.Task task = new FormatFiles.Task();
    assertThat(files.read(local, Map.of(), 100, task).cells()).isEmpty();
    assertThat(task.rejected()).singleElement().asString().contains("\"nanoseconds\"");
    assertThat(files.read(local, Map.of("nanoseconds", true), 100, task).text())
        .containsExactly("1970-01-01 00:00:00.000000005");
  }

  @Test
  void aDecimalFinerThanItsColumnIsNotRounded() throws IOException {
    Path file =
        written(
            "struct<d:decimal(38,1)>",
            options -> options,
            1,
            batch -> ((DecimalColumnVector) batch.cols[0]).vector[0].setFromLongAndScale(125, 2));
    FormatFiles.Task task = new FormatFiles.Task();
    assertThat(files.read(new FormatFiles.Local(file), Map.of(), 100, task).cells()).isEmpty();
    assertThat(task.rejected()).singleElement().asString().contains("1.25");
  }

  @Test
  void aFileOfBareValuesHasOneColumn() throws IOException {
    Rows rows = files.read(written("bigint", options -> options, 1, batch -> {}));
    assertThat(rows.schema().names()).containsExactly("value");
    assertThat(rows.text()).containsExactly("0");
  }

  @Test
  void aTransactionalTablesFileIsRefused() throws IOException {
    Path file =
        written(
            "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,"
                + "currentTransaction:bigint,row:struct<id:int>>",
            options -> options,
            1,
            batch -> {});
    assertThatThrownBy(() -> files.read(file))
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("transactional (ACID)");
  }

  @Test
  void encryptedColumnsAreNotReadAsTheirMasks() throws IOException {
    InMemoryKeystore keys =
        new InMemoryKeystore().addKey("pii", EncryptionAlgorithm.AES_CTR_128, new byte[16]);
    Path file =
        written(
            "struct<id:int>",
            options -> options.setKeyProvider(keys).encrypt("pii:id"),
            1,
            batch -> {});
    assertThatThrownBy(() -> files.read(file))
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("encrypted");
  }

  @Test
  void largeValuesThatLieTogetherComeOneByOne() throws IOException {
    byte[] large = new byte[1 << 20];
    Path file =
        written(
            "struct<b:binary>",
            options -> options.compress(CompressionKind.SNAPPY),
            20_000,
            batch -> {
              for (int row = 0; row < 20_000; row++) {
                ((BytesColumnVector) batch.cols[0]).setRef(row, large, 0, row < 17 ? 1 << 20 : 0);
              }
            });
    FileRange range = FileRange.of(new FormatFiles.Local(file));
    try (BatchReader reader =
        files
            .format()
            .read(range, Schema.of(), Options.of(Map.of()), 1 << 20, new FormatFiles.Task())) {
      assertThat(reader.next().size()).isEqualTo(1);
    }
  }
}
