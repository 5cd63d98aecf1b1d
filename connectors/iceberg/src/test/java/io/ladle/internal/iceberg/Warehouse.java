package io.ladle.internal.iceberg;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.Ladle;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RestServer;
import org.jspecify.annotations.Nullable;

/**
 * A catalog of one kind, and an H2 database beside it. Iceberg's library lists a table's files and
 * DuckDB reads them, so that Ladle is not its own judge.
 */
final class Warehouse implements AutoCloseable {
  static final TableIdentifier TABLE = TableIdentifier.of("db", "t");

  final Path folder;
  final Catalog catalog;
  final Map<String, String> keys = new HashMap<>();
  final Ladle ladle;
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE";
  private final Connection database;
  private @Nullable RestServer rest;

  Warehouse(String kind, Path folder) throws Exception {
    this.folder = folder;
    Configuration hadoop = new Configuration();
    hadoop.setInt("ladle.retries", 0);
    ladle = Ladle.open(hadoop);
    database = DriverManager.getConnection(url);
    keys.putAll(Map.of("type", kind, "warehouse", folder.toUri().toString()));
    if (kind.equals("hadoop")) {
      catalog = new HadoopCatalog(new Configuration(), keys.get("warehouse"));
      return;
    }
    keys.put("uri", url);
    JdbcCatalog tables = new JdbcCatalog();
    tables.setConf(new Configuration());
    tables.initialize(
        "theirs",
        Map.of("uri", url, "warehouse", keys.get("warehouse"), "jdbc.schema-version", "V1"));
    tables.createNamespace(TABLE.namespace());
    catalog = tables;
    if (kind.equals("rest")) {
      rest = new RestServer(tables);
      keys.putAll(Map.of("uri", rest.uri(), "token", RestServer.TOKEN));
    }
  }

  RestServer rest() {
    return Objects.requireNonNull(rest);
  }

  Table table() {
    return catalog.loadTable(TABLE);
  }

  void execute(String... statements) throws SQLException {
    try (Statement statement = database.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  List<String> inH2(String query) throws SQLException {
    return texts(database, query);
  }

  Map<String, Object> jdbc(Object... more) {
    return with(Map.of("type", "jdbc", "url", url), more);
  }

  /** A source of some rows of an id and a text, written as SQL's VALUES. */
  Map<String, Object> values(String rows) {
    return jdbc("query", "SELECT id, CAST(v AS VARCHAR) v FROM (VALUES " + rows + ") x(id, v)");
  }

  Map<String, Object> iceberg(Object... more) {
    return with(Map.of("type", "iceberg", "catalog", keys, "table", "db.t"), more);
  }

  static Map<String, Object> with(Map<String, ?> keys, Object... more) {
    Map<String, Object> all = new HashMap<>(keys);
    for (int i = 0; i < more.length; i += 2) {
      all.put((String) more[i], more[i + 1]);
    }
    return all;
  }

  JobSpec job(Map<String, ?> source, Map<String, ?> sink, Object... more) {
    Map<String, Object> job = with(Map.of("source", source, "sink", sink), more);
    return ladle.parse(new ObjectMapper().valueToTree(job).toString(), Map.of());
  }

  JobReport run(Map<String, ?> source, Map<String, ?> sink, Object... more) {
    return ladle.run(job(source, sink, more));
  }

  /** Loads some {@link #values}. */
  JobReport load(String rows, Object... sinkKeys) {
    return run(values(rows), iceberg(sinkKeys));
  }

  /** The live rows of id and v, such as {@code 1a}, sorted. */
  List<String> rows() throws Exception {
    return select("concat(id, v)");
  }

  /** An expression of each live row, sorted. */
  List<String> select(String expression) throws Exception {
    if (!catalog.tableExists(TABLE)) {
      return List.of();
    }
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table().newScan().planFiles();
        Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      for (FileScanTask task : tasks) {
        StringBuilder query =
            new StringBuilder(
                "SELECT %s FROM read_parquet('%s', file_row_number = true) WHERE true"
                    .formatted(expression, local(task.file())));
        for (DeleteFile deletes : task.deletes()) {
          query.append(
              " AND file_row_number NOT IN (SELECT pos FROM '%s' WHERE file_path = '%s')"
                  .formatted(local(deletes), task.file().location()));
        }
        rows.addAll(texts(duck, query.toString()));
      }
    }
    return rows.stream().sorted().toList();
  }

  static String local(ContentFile<?> file) {
    return file.location().replaceFirst("^file:/+", "/");
  }

  /** The rows as Ladle's source reads them, as sorted lines of CSV. */
  List<String> read(Object... sourceKeys) throws IOException {
    Path file = folder.resolve("read.csv");
    run(
        iceberg(sourceKeys),
        Map.of("type", "file", "path", file.toString(), "mode", "overwrite"),
        "tasks",
        3);
    return Files.readAllLines(file).stream().skip(1).sorted().toList();
  }

  /** The files in the table's folder that are neither metadata nor part of any snapshot. */
  List<String> strays() throws IOException {
    Set<String> known = new HashSet<>();
    if (catalog.tableExists(TABLE)) {
      Table table = table();
      table.newScan().planFiles().forEach(task -> known.add(local(task.file())));
      for (Snapshot snapshot : table.snapshots()) {
        SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        changes.addedDataFiles().forEach(file -> known.add(local(file)));
        changes.addedDeleteFiles().forEach(file -> known.add(local(file)));
      }
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(Path::toString)
          .filter(file -> file.matches(".*/db/t/(data|_ladle)/.*") && !known.contains(file))
          .toList();
    }
  }

  static List<String> texts(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> texts = new ArrayList<>();
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
      return texts;
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    try (database;
        ladle;
        Closeable server = rest) {
      ((Closeable) catalog).close();
    }
  }
}
