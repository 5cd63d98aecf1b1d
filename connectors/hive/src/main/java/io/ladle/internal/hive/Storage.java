package io.ladle.internal.hive;

import io.ladle.api.option.Option;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** The formats that Hive and Ladle both read and write, with Hive's classes for each. */
enum Storage {
  PARQUET(
      "ql.io.parquet.serde.ParquetHiveSerDe",
      "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
      "ql.io.parquet.MapredParquetOutputFormat"),
  ORC(
      "ql.io.orc.OrcSerde",
      "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
      "ql.io.orc.OrcOutputFormat"),
  AVRO(
      "serde2.avro.AvroSerDe",
      "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
      "ql.io.avro.AvroContainerOutputFormat"),
  TEXT(
      "serde2.lazy.LazySimpleSerDe",
      "org.apache.hadoop.mapred.TextInputFormat",
      "ql.io.HiveIgnoreKeyTextOutputFormat");

  private static final String HIVE = "org.apache.hadoop.hive.";

  private final String serde;
  private final String input;
  private final String output;

  Storage(String serde, String input, String output) {
    this.serde = HIVE + serde;
    this.input = input;
    this.output = HIVE + output;
  }

  static Optional<Storage> named(String format) {
    return Stream.of(values())
        .filter(storage -> storage.format().equalsIgnoreCase(format))
        .findFirst();
  }

  static Optional<Storage> of(StorageDescriptor stored) {
    return Stream.of(values())
        .filter(
            storage ->
                storage.input.equals(stored.getInputFormat())
                    && storage.serde.equals(stored.getSerdeInfo().getSerializationLib()))
        .findFirst();
  }

  /** The name of Ladle's format. */
  String format() {
    return Option.spelling(this);
  }

  String serde() {
    return serde;
  }

  StorageDescriptor describe(
      List<FieldSchema> columns, String location, Map<String, String> settings) {
    return new StorageDescriptor(
        columns,
        location,
        input,
        output,
        false,
        -1,
        new SerDeInfo(null, serde, settings),
        List.of(),
        List.of(),
        Map.of());
  }
}
