package io.ladle.internal.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.ladle.api.job.JobSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;

final class ColumnsTest extends WarehouseCase {
  private Map<String, Object> query(String columns) {
    return lake.jdbc("query", "SELECT " + columns);
  }

  private Map<String, Object> lines(String lines, Object... keys) throws IOException {
    Path file = Files.writeString(folder.resolve("in.jsonl"), lines);
    return Warehouse.with(Map.of("type", "file", "path", file.toString()), keys);
  }

  @Test
  void columnsAreAddedWidenedAndKept() throws Exception {
    lake.catalog.createTable(
        Warehouse.TABLE,
        new Schema(
            NestedField.required(1, "ID", Types.IntegerType.get()),
            NestedField.required(2, "gone", Types.StringType.get()),
            NestedField.optional(3, "price", Types.DecimalType.of(5, 2))));
    lake.run(query("1 id, 'a' gone, 1.5 price"), lake.iceberg());
    lake.run(
        query("CAST(12345678901234567890.25 AS DECIMAL(30, 2)) price, 5000000000 id, 'x' more"),
        lake.iceberg("mode", "append"));
    assertThat(lake.table().schema().asStruct())
        .hasToString(
            "struct<1: ID: required long, 2: gone: optional string, 3: price: optional decimal(30, 2), 4: more: optional string>");
    assertThat(lake.read()).containsExactly("1,a,1.50,", "5000000000,,12345678901234567890.25,x");
    lake.run(query("1 id, 'y' more"), lake.iceberg("mode", "upsert", "key", "id"));
    assertThat(lake.read("where", "id = 1")).containsExactly("1,,,y");
  }

  @Test
  void anIncrementalAppendFillsAnAddedColumnAndNullsADroppedOne() throws Exception {
    lake.catalog.createTable(
        Warehouse.TABLE,
        new Schema(
            NestedField.required(1, "id", Types.IntegerType.get()),
            NestedField.required(2, "v", Types.StringType.get())));
    lake.execute(
        "CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR NOT NULL)", "INSERT INTO s VALUES (1, 'a')");
    JobSpec job = lake.job(lake.jdbc("table", "s", "incremental", "id"), lake.iceberg());
    lake.ladle.run(job);
    lake.execute("ALTER TABLE s ADD more INT DEFAULT 7", "INSERT INTO s VALUES (2, 'b', 8)");
    lake.ladle.run(job);
    lake.execute("ALTER TABLE s DROP COLUMN v", "INSERT INTO s VALUES (3, 9)");
    lake.ladle.run(job);
    assertThat(lake.read()).containsExactly("1,a,7", "2,b,8", "3,,9");
  }

  @Test
  void anotherTypeStopsUntilAFullRefresh() throws Exception {
    lake.run(query("1 id, 7 v"), lake.iceberg());
    JobSpec job =
        lake.job(lake.values("(2, 'x'), (2, '007')"), lake.iceberg("mode", "upsert", "key", "id"));
    stops(() -> lake.ladle.run(job), "\"v\" is string", "--full-refresh");
    stops(() -> lake.run(query("2 id, 7.5 v"), lake.iceberg("mode", "append")), "7.5");
    lake.ladle.run(job.withFullRefresh(true));
    assertThat(lake.rows()).containsExactly("2007");
  }

  @Test
  void filesAreReadByFieldId() throws Exception {
    lake.run(
        lines(
            "{\"id\":1,\"v\":\"a\",\"s\":[{\"x\":1,\"y\":2}]}",
            "types",
            Map.of("id", "int32", "s", "list<struct<x:int32,y:int32>>")),
        lake.iceberg());
    Snapshot first = lake.table().currentSnapshot();
    lake.table()
        .updateSchema()
        .deleteColumn("v")
        .deleteColumn("s.x")
        .renameColumn("id", "key")
        .commit();
    lake.table()
        .updateSchema()
        .addColumn("v", Types.StringType.get())
        .renameColumn("s.y", "x")
        .commit();
    lake.run(
        lines(
            "{\"key\":2,\"s\":[{\"z\":\"b\"}]}",
            "types",
            Map.of("s", "list<struct<x:int32,z:string>>")),
        lake.iceberg("mode", "append"));
    assertThat(lake.read())
        .containsExactly(
            "1,\"[{\"\"x\"\":2,\"\"z\"\":null}]\",",
            "2,\"[{\"\"x\"\":null,\"\"z\"\":\"\"b\"\"}]\",");
    assertThat(lake.read("snapshot", first.snapshotId(), "columns", List.of("v", "id")))
        .containsExactly("a,1");
    assertThat(lake.read("columns", "v")).hasSize(2);
  }

  @Test
  void aNullWithinAValueThatForbidsItIsABadRow() throws Exception {
    lake.catalog.createTable(
        Warehouse.TABLE,
        new Schema(
            NestedField.optional(
                1,
                "m",
                Types.MapType.ofOptional(
                    2,
                    3,
                    Types.StringType.get(),
                    Types.ListType.ofRequired(4, Types.IntegerType.get())))));
    Map<String, Object> bad =
        lines("{\"m\":{\"a\":null,\"b\":[1]}}\n{\"m\":{\"a\":[],\"b\":[1,null]}}");
    stops(() -> lake.run(bad, lake.iceberg()), "line 2", "requires a value");
  }

  @Test
  void filesHaveTheMetricsOfTheirValues() throws Exception {
    lake.run(
        lake.jdbc(
            "query",
            """
            SELECT * FROM (VALUES
              (-3, 'a rather long text value', -1.25, CAST(-1 AS DECIMAL(25, 1)), CAST('NaN' AS DOUBLE)),
              (7, 'the other rather long text', 10.50, 2, CAST(1 AS DOUBLE)),
              (NULL, NULL, NULL, NULL, NULL)) x(n, s, d, w, f)"""),
        lake.iceberg());
    Table table = lake.table();
    DataFile file =
        Iterables.getOnlyElement(table.newScan().includeColumnStats().planFiles()).file();
    Function<Map<Integer, ByteBuffer>, List<String>> texts =
        bounds ->
            new TreeMap<>(bounds)
                .entrySet().stream()
                    .map(
                        bound ->
                            (Object)
                                Conversions.fromByteBuffer(
                                    table.schema().findType(bound.getKey()), bound.getValue()))
                    .map(Object::toString)
                    .toList();
    assertThat(texts.apply(file.lowerBounds()))
        .containsExactly("-3", "a rather long te", "-1.25", "-1.0");
    assertThat(texts.apply(file.upperBounds()))
        .containsExactly("7", "the other rathes", "10.50", "2.0");
    assertThat(file.valueCounts().values()).hasSize(5).containsOnly(3L);
    assertThat(file.nullValueCounts().values()).hasSize(5).containsOnly(1L);
    assertThat(file.nanValueCounts()).isEqualTo(Map.of(5, 1L));
    assertThat(file.splitOffsets()).containsExactly(4L);
  }

  /** A file that DuckDB writes, with the field ids that it is told. */
  private String written(String name, String query, String options) throws SQLException {
    String path = folder.resolve(name + ".parquet").toString();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, path, options));
    }
    return path;
  }

  @Test
  void equalityDeletesApplyToOlderRowsEvenByADroppedColumn() throws Exception {
    lake.load("(1, 'a'), (2, 'b'), (3, NULL)");
    Table table = lake.table();
    String path = written("deletes", "SELECT unnest(['a', NULL]) v", ", FIELD_IDS {v: 2}");
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofEqualityDeletes(2)
                .withPath(path)
                .withFileSizeInBytes(Files.size(Path.of(path)))
                .withRecordCount(2)
                .build())
        .commit();
    lake.load("(4, 'a')", "mode", "append");
    assertThat(lake.read()).containsExactly("2,b", "4,a");
    lake.table().updateSchema().deleteColumn("v").commit();
    assertThat(lake.read()).containsExactly("2", "4");
  }

  @Test
  void anImportedFileGetsItsIdsByNameAndAColumnFromItsPartition() throws Exception {
    lake.load("(1, 'a')", "partitionBy", "v");
    Table table = lake.table();
    String path = written("imported", "SELECT 2 id", "");
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(path)
                .withPartitionPath("v=b")
                .withFileSizeInBytes(Files.size(Path.of(path)))
                .withRecordCount(1)
                .build())
        .commit();
    assertThatThrownBy(lake::read).hasMessageContaining("has no field ids");
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    table.updateSchema().renameColumn("id", "key").commit();
    assertThat(lake.read()).containsExactly("1,a", "2,b");
  }
}
