package io.ladle.internal.iceberg.sink;

import io.ladle.internal.iceberg.data.IcebergValues;
import io.ladle.internal.iceberg.data.WrittenFile;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt wrote.
 *
 * @param keys the file that has the keys of its rows and deletes, if rows are matched
 * @param keyBytes about how long those keys are together
 */
public record WriteReceipt(
    List<WriteReceipt.Partition> partitions, @Nullable WrittenFile keys, long keyBytes) {

  /**
   * The files of one partition, in the order of their rows.
   *
   * @param values the {@linkplain IcebergValues#encode encoded} values that are not NULL, by the
   *     names of the partition's fields
   */
  public record Partition(Map<String, String> values, List<WrittenFile> files) {

    List<DataFile> dataFiles(PartitionSpec spec) {
      List<NestedField> fields = spec.partitionType().fields();
      PartitionData partition = new PartitionData(spec.partitionType());
      for (int i = 0; i < fields.size(); i++) {
        String value = values.get(fields.get(i).name());
        partition.set(i, value == null ? null : IcebergValues.decode(fields.get(i).type(), value));
      }
      return files.stream()
          .map(
              file ->
                  DataFiles.builder(spec)
                      .withPath(file.path())
                      .withFormat(FileFormat.PARQUET)
                      .withPartition(partition)
                      .withFileSizeInBytes(file.bytes())
                      .withMetrics(file.metrics())
                      .withSplitOffsets(file.offsets())
                      .build())
          .toList();
    }
  }

  boolean isEmpty() {
    return partitions.isEmpty() && keys == null;
  }
}
