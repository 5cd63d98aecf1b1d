package io.ladle.internal.format.binary;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.DataType;
import io.ladle.api.format.Format;
import io.ladle.internal.format.avro.AvroFormat;
import io.ladle.internal.format.parquet.ParquetFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class NestedValuesTest {
  private static final String DEEP =
      "struct<`a b`:list<list<int32>>,m:map<int32,struct<s:string>>>";
  private static final Object[] DEEP_VALUES = {
    "{\"a b\":[[1,null],[],null],\"m\":{\"7\":{\"s\":\"x\"},\"8\":null}}",
    null,
    "{\"a b\":[],\"m\":{}}",
    "{\"a b\":null,\"m\":{\"9\":{\"s\":null}}}"
  };

  @TempDir Path folder;

  static List<Format> formats() {
    return List.of(new ParquetFormat(), new AvroFormat());
  }

  @ParameterizedTest
  @MethodSource("formats")
  void everyTypeComesBackFromInsideEveryShape(Format format) throws Exception {
    List<DataType> types =
        Rows.TYPES.stream()
            .flatMap(
                leaf ->
                    Stream.of("list<%s>", "map<%s,struct<`é 1`:list<%<s>,b:struct<c:%<s>>>")
                        .map(shape -> DataType.parse(shape.formatted(leaf))))
            .toList();
    FormatFiles files = new FormatFiles(format, folder);
    for (Carriers carriers : Carriers.values()) {
      Rows rows = Rows.random(carriers.ordinal(), 60, types);
      String choice = carriers == Carriers.ALL ? "all" : "portable";
      Path file = files.write(rows, Map.of("logicalTypes", choice));

      Rows read = files.read(file);
      assertThat(read.schema()).isEqualTo(rows.schema());
      assertThat(read.text()).isEqualTo(rows.text());
      assertThat(format.toMatch(new FormatFiles.Local(file), rows.schema()))
          .isEqualTo(Map.of("logicalTypes", choice));
    }
  }

  @Test
  void duckDbReadsParquetsLevels() throws Exception {
    Path file = new FormatFiles(new ParquetFormat(), folder).write(Rows.column(DEEP, DEEP_VALUES));

    assertThat(Duck.query(file, "SELECT to_json(v)::text FROM FILE"))
        .isEqualTo(Stream.of(DEEP_VALUES).map(String::valueOf).toList());
  }

  @Test
  void longListsSpanPagesAndRowGroups() throws Exception {
    Object[] lists =
        IntStream.range(0, 300)
            .mapToObj(
                row ->
                    IntStream.range(0, row * 20)
                        .mapToObj(i -> i % 7 == 0 ? "null" : Integer.toString(i * row))
                        .collect(Collectors.joining(",", "[", "]")))
            .toArray();
    FormatFiles files = new FormatFiles(new ParquetFormat(), folder);
    Rows rows = Rows.column("list<int64>", lists);
    Path file = files.write(rows, Map.of("rowGroupSize", "1MB"));

    assertThat(Duck.query(file, "SELECT to_json(v)::text FROM FILE")).isEqualTo(rows.text());
    assertThat(Duck.query(file, "SELECT count(*) > 1 FROM parquet_metadata(FILE)"))
        .containsExactly("true");
    assertThat(files.read(file).text()).isEqualTo(rows.text());
  }

  @Test
  void avrosLibraryReadsThem() throws Exception {
    Path file = new FormatFiles(new AvroFormat(), folder).write(Rows.column(DEEP, DEEP_VALUES));

    try (DataFileReader<Object> reader =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      for (Object value : DEEP_VALUES) {
        assertThat(reader.next().toString().replace(" ", ""))
            .isEqualTo("{\"v\":" + String.valueOf(value).replace("a b", "a_b") + "}");
      }
    }
  }
}
