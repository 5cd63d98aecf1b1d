package io.ladle.internal.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ModesTest extends WarehouseCase {

  /** After each of many kinds of write, the table has what a map that got the same has. */
  @ParameterizedTest
  @CsvSource({"2,", "2,v", "3,'bucket(2, id)'"})
  void randomWritesLeaveWhatTheyMean(int version, String partitions) throws Exception {
    Random random = new Random(version * 31L + Objects.hashCode(partitions));
    Map<String, Object> sink =
        lake.iceberg("key", "id", "properties", Map.of("format-version", version));
    sink = partitions == null ? sink : Warehouse.with(sink, "partitionBy", partitions);
    Map<Integer, String> model = new TreeMap<>();
    for (int step = 0; step < 8; step++) {
      boolean range = step % 3 == 2;
      int low = random.nextInt(20);
      if (range) {
        model.keySet().removeIf(id -> id >= low && id < low + 12);
      }
      List<String> rows = new ArrayList<>();
      for (int id : random.ints(10, low, low + 12).toArray()) {
        String value = String.valueOf("abc".charAt(random.nextInt(3)));
        if (!range || !model.containsKey(id)) {
          model.put(id, value);
          rows.add("(%d, '%s')".formatted(id, value));
        }
      }
      String where = "id >= %d and id < %d".formatted(low, low + 12);
      lake.run(
          lake.values(String.join(",", rows)),
          range
              ? Warehouse.with(sink, "mode", "overwrite", "replace", Map.of("where", where))
              : Warehouse.with(sink, "mode", "upsert"));
      List<String> expected =
          model.entrySet().stream().map(row -> row.getKey() + "," + row.getValue()).toList();
      assertThat(version == 2 ? lake.select("id || ',' || v") : lake.read())
          .containsExactlyInAnyOrderElementsOf(expected);
    }
    assertThat(lake.read()).hasSize(model.size());
    assertThat(lake.table().snapshots()).hasSize(8);
    assertThat(lake.table().currentSnapshot().summary())
        .containsEntry("total-equality-deletes", "0");
    assertThat(lake.table().newScan().planFiles()).allMatch(task -> task.deletes().size() <= 1);
    assertThat(lake.strays()).isEmpty();
  }

  @Test
  void createTakesOnlyATableWithNoRows() throws Exception {
    lake.ladle.plan(lake.job(lake.values("(1, 'a')"), lake.iceberg()));
    assertThat(folder).isEmptyDirectory();
    lake.load("(1, 'a')");
    stops(() -> lake.load("(2, 'b')"), "db.t has rows already");
    lake.load("(2, 'b')", "mode", "append");
    assertThat(lake.rows()).containsExactly("1a", "2b");
    lake.load("(3, 'c')", "mode", "overwrite");
    assertThat(lake.rows()).containsExactly("3c");
  }

  @Test
  void aFailedRunLeavesNoTable() {
    assertThatThrownBy(() -> lake.load("(1, 'a'), (NULL, 'b')", "key", "id"))
        .hasMessageContaining("NULL");
    assertThat(folder.resolve("db/t")).doesNotExist();
  }

  @Test
  void overwriteByAQueryMustSayWhatBecomesOfOtherPartitions() throws Exception {
    lake.load("(1, 'a'), (2, 'b'), (3, NULL)", "partitionBy", "v");
    stops(
        () -> lake.load("(4, 'a'), (5, NULL)", "mode", "overwrite"),
        "the partition v=b",
        "\"replace\"");
    lake.load("(4, 'a'), (5, NULL)", "mode", "overwrite", "replace", "partitions");
    assertThat(lake.rows()).containsExactly("2b", "4a", "5");
    lake.table().updateSpec().addField("id").commit();
    stops(
        () -> lake.load("(4, 'a')", "mode", "overwrite", "replace", "partitions"),
        "before its partitions changed");
    stops(
        () -> lake.load("(4, 'a')", "mode", "append", "partitionBy", "v"), "partitioned by v, id");
    lake.load("(6, 'a')", "mode", "overwrite", "replace", "all");
    assertThat(lake.rows()).containsExactly("6a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hour(v)          | timestamp(6) | 1969-12-31 23:59:59 | infinity
          truncate(10, v)  | int32        | -2147483640         | -2147483641
          truncate(100, v) | decimal(3,2) | -9.00               | -9.01
          """)
  void aPartitionThatWouldWrapAroundIsABadRow(String term, String type, String good, String bad)
      throws Exception {
    Path file = Files.writeString(folder.resolve("in.csv"), "id,v\n1," + good + "\n");
    Map<String, Object> source =
        Map.of("type", "file", "path", file.toString(), "types", Map.of("v", type));
    lake.run(source, lake.iceberg("partitionBy", term));
    Files.writeString(file, "id,v\n2," + bad + "\n");
    stops(() -> lake.run(source, lake.iceberg("mode", "append")), "its partition is beyond");
    assertThat(lake.rows()).containsExactly("1" + good);
  }

  @Test
  void appendsDoNotClaimThatTheSourcesKeyIsUnique() throws Exception {
    lake.execute("CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR)", "INSERT INTO s VALUES (1, 'a')");
    lake.run(lake.jdbc("table", "s"), lake.iceberg("mode", "append"));
    lake.run(lake.jdbc("table", "s"), lake.iceberg("mode", "append"));
    lake.run(lake.iceberg(), lake.jdbc("table", "BACK", "create", true));
    assertThat(lake.inH2("SELECT * FROM \"BACK\"")).containsExactly("1", "1");
    lake.run(lake.jdbc("table", "s"), lake.iceberg("mode", "upsert"));
    assertThat(lake.rows()).containsExactly("1a");
  }

  @Test
  void aRangeFollowsSqlOnNullAndRefusesRowsOutsideIt() throws Exception {
    lake.load("(1, 'a'), (2, 'b'), (3, NULL)");
    Map<String, Object> sink =
        lake.iceberg("mode", "overwrite", "replace", Map.of("where", "v <> 'a'"));
    stops(() -> lake.run(lake.values("(4, 'c'), (5, NULL)"), sink), "row 2", "outside the range");
    lake.run(lake.values("(4, 'c')"), sink);
    assertThat(lake.rows()).containsExactly("1a", "3", "4c");
    assertThat(lake.ladle.verify(lake.job(lake.values("(4, 'c')"), sink))).allMatch(Verdict::equal);
  }

  @Test
  void filesWhoseBoundsRuleThemOutAreNotRead() throws Exception {
    lake.load("(1, 'a'), (2, 'b')");
    Files.delete(
        Path.of(
            Warehouse.local(Iterables.getOnlyElement(lake.table().newScan().planFiles()).file())));
    lake.load("(3, 'c'), (4, 'd')", "mode", "upsert", "key", "id");
    lake.load(
        "(4, 'e')", "mode", "overwrite", "replace", Map.of("where", "id in (4, 5) or v > 'x'"));
    assertThat(lake.read("where", "id > 2")).containsExactly("3,c", "4,e");
  }

  @Test
  void anUpsertFindsItsRowsAcrossFilesAndTasks() throws Exception {
    lake.execute(
        "CREATE TABLE s AS SELECT \"X\" n, MOD(\"X\", 5000) id, 'v' || \"X\" v FROM SYSTEM_RANGE(1, 12000)");
    Map<String, Object> sink =
        lake.iceberg(
            "mode", "upsert", "key", "id", "properties", Map.of("write.target-file-size-bytes", 0));
    lake.run(lake.jdbc("table", "s", "split", Map.of("by", "n")), sink, "tasks", 3);
    assertThat(lake.rows())
        .containsExactlyInAnyOrderElementsOf(lake.inH2("SELECT id || v FROM s WHERE n > 7000"));
    assertThat(lake.strays()).isEmpty();
  }

  @Test
  void version1TakesNoDeletesOfSingleRows() throws Exception {
    lake.load("(1, 'a'), (2, 'b')", "properties", Map.of("format-version", 1));
    stops(() -> lake.load("(1, 'c')", "mode", "upsert", "key", "id"), "format-version to 2");
    lake.load("(1, 'c')", "mode", "overwrite", "replace", Map.of("where", "id < 3"));
    assertThat(lake.rows()).containsExactly("1c");
  }

  @Test
  void aMirrorDeletesNothingThatMayLieOutsideItsFilter() throws Exception {
    lake.execute(
        "CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR)",
        "INSERT INTO s VALUES (1, 'a'), (2, 'b'), (9, 'z')");
    Map<String, Object> mirror = lake.iceberg("mode", "mirror");
    lake.run(lake.jdbc("table", "s"), mirror);
    lake.execute("DELETE FROM s WHERE id = 2", "UPDATE s SET v = 'c' WHERE id = 1");
    lake.run(lake.jdbc("table", "s"), mirror);
    assertThat(lake.rows()).containsExactly("1c", "9z");
    Map<String, Object> some = lake.jdbc("table", "s", "where", "id < 5");
    stops(() -> lake.run(some, mirror), "outside its filter", "\"replace\"");
    lake.run(some, Warehouse.with(mirror, "replace", "all"));
    lake.execute("INSERT INTO s VALUES (3, 'd')");
    lake.run(some, mirror);
    assertThat(lake.rows()).containsExactly("1c", "3d");
  }

  @Test
  void aMirrorWithACursorWritesOnlyChanges() throws Exception {
    lake.execute(
        "CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR NOT NULL, version INT)",
        "INSERT INTO s VALUES (1, 'a', 1), (2, 'b', 1), (3, 'c', 1), (4, 'd', 1)");
    Map<String, Object> source = lake.jdbc("table", "s", "incremental", "version");
    Map<String, Object> mirror = lake.iceberg("mode", "mirror", "partitionBy", "v");
    lake.run(source, mirror);
    lake.execute("DELETE FROM s WHERE id = 2", "UPDATE s SET v = 'e', version = 2 WHERE id = 1");
    lake.run(source, mirror);
    assertThat(lake.rows()).containsExactly("1e", "3c", "4d");
    assertThat(lake.table().currentSnapshot().summary()).containsEntry("added-records", "1");
    Map<String, Object> some = Warehouse.with(source, "where", "id < 9");
    lake.run(some, mirror);
    lake.execute("DELETE FROM s WHERE id = 3");
    stops(() -> lake.run(some, mirror), "outside its filter");
  }

  @Test
  void manyTablesGoInAndOutUnderTheirOwnNames() throws Exception {
    lake.execute("CREATE TABLE t AS SELECT 1 id, 'a' v", "CREATE TABLE \"x.y\" AS SELECT 2 id");
    JobSpec in = lake.job(lake.jdbc("tables", "*"), lake.iceberg("table", "db.${table}"));
    lake.ladle.run(in);
    assertThat(lake.catalog.listTables(Warehouse.TABLE.namespace()))
        .extracting(TableIdentifier::name)
        .containsExactlyInAnyOrder("t", "x.y");
    assertThat(lake.ladle.verify(in)).hasSize(2).allMatch(Verdict::equal);
    lake.run(
        Map.of("type", "iceberg", "catalog", lake.keys, "tables", "db.*"),
        lake.jdbc("table", "copy_${table}", "create", true));
    assertThat(lake.inH2("SELECT * FROM \"COPY_T\"")).containsExactly("1");
    lake.execute("CREATE TABLE \"../up\" (id INT)");
    assertThatThrownBy(() -> lake.ladle.run(in)).hasMessageContaining("cannot name a folder");
  }

  @Test
  void theHadoopCatalogIsRefusedWhereARenameIsACopy() {
    lake.keys.put("warehouse", "s3a://bucket/lake");
    assertThatThrownBy(() -> lake.job(lake.values("(1, 'a')"), lake.iceberg()))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("use a rest, jdbc or hive catalog");
  }
}
