package io.ladle.internal.iceberg.sink;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.Installed;
import io.ladle.internal.iceberg.catalog.TableStorage;
import io.ladle.internal.iceberg.data.ParquetOutput;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks and the commit share. Tasks need no catalog.
 *
 * @param location the table's folder, or {@link #NOWHERE} if a new one's namespace is missing
 * @param base the version of the table that the plan rests on, unless the table is new
 * @param schema the table's columns after the run, in Iceberg's JSON
 * @param spec its partitions, likewise
 * @param properties those of its properties that say how files are written
 * @param columns the field id of each of the input's columns
 * @param key the field ids by which rows are matched, or none
 * @param sync whether data files must be on the disk before the commit
 */
public record WritePlan(
    String location,
    WritePlan.@Nullable Base base,
    String schema,
    String spec,
    Map<String, String> properties,
    List<Integer> columns,
    List<Integer> key,
    ReplacedRows replaced,
    boolean sync) {
  static final String NOWHERE = "nowhere";

  /**
   * A version of a table.
   *
   * @param snapshot the current one's id, or -1
   */
  public record Base(String uuid, int schemaId, int lastColumnId, long snapshot) {}

  boolean isPlaced() {
    return !location.equals(NOWHERE);
  }

  Schema tableSchema() {
    return SchemaParser.fromJson(schema);
  }

  PartitionSpec tableSpec() {
    return PartitionSpecParser.fromJson(tableSchema(), spec);
  }

  List<NestedField> fields(List<Integer> ids) {
    return ids.stream().map(tableSchema().asStruct()::field).toList();
  }

  /** The maker of a run's files. */
  ParquetOutput.Maker files(Installed installed, TableStorage storage, TaskContext context) {
    String codec =
        properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, "").toLowerCase(Locale.ROOT);
    String compression =
        switch (codec) {
          case "snappy", "gzip" -> codec;
          case "uncompressed", "none" -> "none";
          default -> "zstd";
        };
    return new ParquetOutput.Maker(
        installed, storage, Options.of(Map.of("compression", compression)), sync, context);
  }
}
