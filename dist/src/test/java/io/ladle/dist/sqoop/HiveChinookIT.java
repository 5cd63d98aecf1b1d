package io.ladle.dist.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Chinook;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Hive;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Plugins;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * HiveServer2 answers as the database does, on tables from the {@code hive} sink and from Sqoop's
 * lines.
 */
@ExtendWith(Shared.class)
@Tag("heavy")
final class HiveChinookIT {
  private static final String SALES =
      "SELECT c.country, count(*), sum(i.total) FROM DB.invoice i JOIN DB.customer c ON c.customer_id = i.customer_id WHERE c.country IS NOT NULL GROUP BY c.country";
  private static final String INVOICES =
      "SELECT invoice_id, invoice_date, billing_address, billing_country, total FROM DB.invoice";

  private final Hive hive = Hive.shared();
  private final String warehouse = hive.newDatabase();
  @AutoClose private final TestDatabase shop = TestDatabase.postgres();
  @AutoClose private final Plugins plugins;
  private final Engine engine;
  private final Shell shell;
  private final Path folder;

  HiveChinookIT(Distribution distribution, @TempDir Path folder) throws IOException {
    this.folder = folder;
    Chinook.fill(shop, 16);
    plugins = new Plugins(List.of(distribution.home().resolve("plugins")));
    Configuration hadoop = new Configuration();
    hadoop.set("hive.metastore.uris", hive.metastore());
    engine = new Engine(hadoop, plugins);
    shell = new Shell(engine, shop, folder);
  }

  @Test
  void theSinkImportsAppendsAndOverwrites() throws SQLException {
    run(
        "'tables': {'include': '*', 'each': {'invoice': {'sink': {'partitionBy': 'billing_country'}}}}",
        "${table}",
        "create");
    for (String table : Chinook.tables()) {
      assertSame(table.equals("invoice") ? INVOICES : "SELECT * FROM DB." + table);
    }

    shop.execute(
        "INSERT INTO invoice SELECT invoice_id + 1000, 1, invoice_date, '', billing_country || '#', 1 FROM invoice WHERE invoice_id < 9");
    run("'table': 'invoice', 'where': 'invoice_id > 1000'", "invoice", "append");
    assertSame(SALES);
    assertSame(INVOICES + " WHERE billing_country IN ('a/b', '%41', 'null', '{a|b}')");

    shop.execute("DELETE FROM invoice WHERE billing_country LIKE '%/%' OR invoice_id % 2 = 0");
    run("'table': 'invoice'", "invoice", "overwrite");
    assertSame(INVOICES);
    assertThat(hive.rows("SHOW PARTITIONS " + warehouse + ".invoice"))
        .hasSameSizeAs(inDatabase("SELECT DISTINCT billing_country FROM invoice"));
  }

  @Test
  void sqoopImportsAppendsAndOverwrites() throws SQLException {
    String all =
        "import-all-tables $DB --hive-import --hive-database HIVE -m 1 --warehouse-dir $DIR/staging";
    shop.execute("CREATE TABLE blobs (b bytea)");
    assertThat(line(all).exited(1).err())
        .contains("--as-parquetfile", "--exclude-tables: album,artist\n");
    sqoop(all + " --exclude-tables album,artist,blobs");
    for (String table : Chinook.tables()) {
      assertSame("SELECT * FROM DB." + table);
    }

    shop.execute(
        "INSERT INTO invoice SELECT invoice_id + 1000, 1, invoice_date, '', 'x', 1 FROM invoice");
    String invoices = "import $DB --table invoice --hive-import --hive-table HIVE.invoice ";
    assertThat(line(invoices + "--create-hive-table").exited(1).err()).contains("exists already");
    sqoop(invoices + "--incremental append --check-column invoice_id --last-value 1000");
    assertSame(SALES);

    shop.execute("DELETE FROM invoice WHERE invoice_id % 2 = 0");
    sqoop(invoices + "--hive-overwrite --fields-terminated-by ,");
    assertSame(INVOICES);
    sqoop(
        invoices
            + "--delete-target-dir --warehouse-dir "
            + hive.warehouse().resolve(warehouse + ".db"));
    assertSame(INVOICES);
  }

  @Test
  void sqoopFillsOnePartitionAtATime() {
    String line =
        "import $DB --table genre --columns genre_id --hive-import --hive-database HIVE --hive-partition-key dt --hive-partition-value ";
    sqoop(
        "create-hive-table $DB --table genre --hive-database HIVE --hive-partition-key dt --map-column-hive genre_id=DECIMAL(9%2C1),name=VARCHAR(99)");
    sqoop("create-hive-table $DB --table track --hive-table HIVE.genre");
    assertThat(hive.column("SHOW PARTITIONS " + warehouse + ".genre")).isEmpty();

    sqoop(line + "a/b:50% --where genre_id=1");
    sqoop(line + "a/b:50% --where genre_id=2");
    sqoop(line + "x --where genre_id=3");
    sqoop(line + "x --where genre_id=4 --hive-overwrite");
    sqoop(line + "y --where genre_id=5");
    sqoop(line + "y --where genre_id=0 --hive-overwrite");

    assertThat(inHive("SELECT * FROM DB.genre"))
        .containsExactlyInAnyOrder("1.0|<NULL>|a/b:50%", "2.0|<NULL>|a/b:50%", "4.0|<NULL>|x");
  }

  @Test
  void sqoopsTextHoldsDelimitersAndStopsAtALineBreak() throws SQLException {
    String line =
        "import $DB --table artist --hive-import --hive-database HIVE --external-table-dir $DIR/artist --mysql-delimiters --hive-overwrite";
    sqoop(line);
    assertSame("SELECT * FROM DB.artist");

    shop.execute("UPDATE artist SET name = E'a\\nb' WHERE artist_id = 1");
    assertThat(line(line).exited(1).err()).contains("--hive-drop-import-delims");
    sqoop(line + " --hive-delims-replacement +");

    assertThat(inHive("SELECT name FROM DB.artist WHERE artist_id = 1")).containsExactly("a+b");
    assertThat(folder.resolve("artist/_SUCCESS")).exists();
  }

  @Test
  void hcatalogTakesRowsAndGivesThemBack() throws SQLException {
    String table = " --hcatalog-database HIVE --hcatalog-table invoice";
    String partition = " --hcatalog-partition-keys y,m --hcatalog-partition-values 2024,";
    assertThat(line("import $DB --table invoice" + table).exited(1).err())
        .contains("--create-hcatalog-table");
    sqoop(
        "import $DB --table invoice --where invoice_id<50"
            + table
            + partition
            + "01 --create-hcatalog-table --hcatalog-storage-stanza 'stored as orcfile tblproperties (\"orc.compress\"=\"ZLIB\")'");
    sqoop("import $DB --table invoice --where invoice_id>=50" + table + partition + "02");
    assertSame(INVOICES);
    assertThat(inHive("SHOW CREATE TABLE DB.invoice")).anyMatch(line -> line.contains("OrcSerde"));

    shop.execute("CREATE TABLE back (LIKE invoice)", "CREATE TABLE one (invoice_id int, m text)");
    sqoop("export $DB --table back" + table);
    sqoop("export $DB --table one" + table + partition + "01");
    assertThat(Sql.number(shop, Sql.difference("TABLE invoice", "TABLE back"))).isZero();
    assertThat(inDatabase("SELECT count(*), min(m) FROM one")).containsExactly("49|01");

    sqoop(
        "import $DB --table invoice --where invoice_id=1"
            + table
            + partition
            + "03 --drop-and-create-hcatalog-table");
    assertThat(inHive("SELECT invoice_id, m FROM DB.invoice")).containsExactly("1|03");
  }

  private void run(String source, String table, String mode) {
    String sink =
        "{'type': 'hive', 'table': '%s.%s', 'mode': '%s'}".formatted(warehouse, table, mode);
    engine.run(engine.parse(Jobs.job(Jobs.jdbc(shop, source), sink).replace('\'', '"')));
  }

  private Outcome line(String line) {
    return shell.sqoop(line.replace("HIVE", warehouse));
  }

  private void sqoop(String line) {
    line(line).succeeded();
  }

  private void assertSame(String query) throws SQLException {
    assertThat(inHive(query))
        .as(query)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(inDatabase(query.replace("DB.", "")));
  }

  private List<String> inHive(String query) {
    return hive.rows(query.replace("DB.", warehouse + ".")).stream()
        .map(
            row ->
                row.stream()
                    .map(value -> "__HIVE_DEFAULT_PARTITION__".equals(value) ? null : value))
        .map(HiveChinookIT::text)
        .toList();
  }

  private List<String> inDatabase(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = shop.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      while (row.next()) {
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
          values.add(row.getObject(i));
        }
        rows.add(text(values.stream()));
      }
    }
    return rows;
  }

  private static String text(Stream<?> values) {
    return values
        .map(value -> value == null ? "<NULL>" : value.toString())
        .collect(Collectors.joining("|"));
  }
}
