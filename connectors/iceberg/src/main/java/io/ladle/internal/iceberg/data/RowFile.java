package io.ladle.internal.iceberg.data;

import io.ladle.api.LadleException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * A data file and what applies to it, as plain data.
 *
 * @param constants by field id, the {@linkplain IcebergValues#encode values} that its partition
 *     gives to columns, in case it lacks them
 */
public record RowFile(
    String path, long bytes, Map<String, String> constants, List<RowFile.Deletes> deletes) {

  /**
   * A delete file, or a deletion vector within one.
   *
   * @param offset where a vector starts, or -1
   * @param bytes the length of the vector, or else of the file
   * @param equalColumns Iceberg's schema of the columns by which rows are deleted, or the empty
   *     text if that is by their position
   */
  public record Deletes(String path, long offset, long bytes, long rows, String equalColumns) {}

  /** A Parquet file that stands alone. */
  public static RowFile of(String path, long bytes) {
    return new RowFile(path, bytes, Map.of(), List.of());
  }

  /**
   * A file of a scan.
   *
   * @param schema the columns that the scan sees
   */
  public static RowFile of(FileScanTask task, Table table, Schema schema) {
    DataFile file = task.file();
    requireParquet(file);
    Map<String, String> constants = new HashMap<>();
    List<PartitionField> parts = task.spec().fields();
    for (int i = 0; i < parts.size(); i++) {
      Object value = file.partition().get(i, Object.class);
      if (parts.get(i).transform().isIdentity() && value != null) {
        constants.put(
            String.valueOf(parts.get(i).sourceId()),
            IcebergValues.encode(task.spec().partitionType().fields().get(i).type(), value));
      }
    }
    return new RowFile(
        file.location(),
        file.fileSizeInBytes(),
        constants,
        task.deletes().stream().map(deletes -> deletes(deletes, table, schema)).toList());
  }

  private static Deletes deletes(DeleteFile file, Table table, Schema schema) {
    if (ContentFileUtil.isDV(file)) {
      return new Deletes(
          file.location(), file.contentOffset(), file.contentSizeInBytes(), file.recordCount(), "");
    }
    requireParquet(file);
    String columns =
        file.content() == FileContent.EQUALITY_DELETES
            ? SchemaParser.toJson(
                new Schema(
                    file.equalityFieldIds().stream()
                        .sorted()
                        .map(id -> equalColumn(id, table, schema))
                        .toList()))
            : "";
    return new Deletes(file.location(), -1, file.fileSizeInBytes(), file.recordCount(), columns);
  }

  /** The column may have been dropped since, and its name given to another. */
  private static NestedField equalColumn(int id, Table table, Schema schema) {
    NestedField field =
        Stream.concat(
                Stream.of(schema),
                table.schemas().values().stream()
                    .sorted(Comparator.comparing(Schema::schemaId).reversed()))
            .map(known -> known.asStruct().field(id))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow(
                () ->
                    new LadleException(
                        table.name()
                            + " has deletes by a field within a struct, which Ladle does not"
                            + " apply; rewrite its data files"));
    return NestedField.from(field).withName("ladle:" + id).asOptional().build();
  }

  private static void requireParquet(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET) {
      throw new LadleException(
          "%s is %s, and Ladle reads only an Iceberg table's Parquet files; set the table's write.format.default to parquet, and rewrite its data files"
              .formatted(file.location(), file.format()));
    }
  }
}
