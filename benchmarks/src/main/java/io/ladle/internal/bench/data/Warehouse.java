package io.ladle.internal.bench.data;

import io.ladle.internal.bench.process.Folders;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The servers, tables and files that runs read. Each is made when first asked for, and kept for
 * later invocations. PostgreSQL generates the rows; the files and MySQL's tables are copies.
 */
public final class Warehouse implements AutoCloseable {

  /** Part of the folder's name. Raise it when the rows or a server's major version change. */
  private static final int VERSION = 1;

  /** A table gets its name only when it is whole. */
  private static final String DRAFT = "draft";

  private final Tools tools;
  private final Path folder;
  private final Map<DatabaseKind, BenchDatabase> running = new EnumMap<>(DatabaseKind.class);
  private final Set<String> warm = new HashSet<>();

  /** Writes files into an empty folder. */
  public interface Maker {
    void fill(Path folder) throws IOException;
  }

  public Warehouse(Tools tools, Path cache) {
    this.tools = tools;
    this.folder = cache.resolve("data-" + VERSION);
  }

  /** The database, with the table in it and in memory. */
  public BenchDatabase holding(DatabaseKind engine, GeneratedTable table) throws IOException {
    BenchDatabase database = database(engine);
    if (warm.add(engine + " " + table.name())) {
      if (!database.has(table.name())) {
        make(engine, table);
      }
      List<GeneratedColumn> columns = table.shape().columns();
      String last = columns.get(columns.size() - 1).name();
      database.client("SELECT max(length(%s)) FROM %s".formatted(last, table.name())).run();
    }
    return database;
  }

  /** The database, with an empty {@link GeneratedTable#TARGET}. */
  public BenchDatabase awaiting(DatabaseKind engine, Shape shape) throws IOException {
    BenchDatabase database = database(engine);
    database.create(GeneratedTable.TARGET, shape);
    return database;
  }

  /** A folder with the table's halves as two files in {@link Layout#CSV}. */
  public Path csv(GeneratedTable table) throws IOException {
    return files(
        table,
        "csv",
        draft -> {
          BenchDatabase postgres = holding(DatabaseKind.POSTGRES, table);
          for (int half = 0; half < 2; half++) {
            postgres.dump(table.halves().get(half), draft.resolve("part-" + half + ".csv")).run();
          }
        });
  }

  /** A folder with the table's halves as two Parquet files, which DuckDB writes. */
  public Path parquet(GeneratedTable table) throws IOException {
    String columns = table.shape().list(column -> column.name() + ": '" + column.type() + "'");
    String copy = "COPY (FROM read_csv(%s, header = true, columns = {%s})) TO %s";
    return files(
        table,
        "parquet",
        draft -> {
          try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
              Statement statement = duck.createStatement()) {
            for (Path half : Folders.visibleFiles(csv(table))) {
              Path file = draft.resolve(half.getFileName().toString().replace("csv", "parquet"));
              statement.execute(
                  copy.formatted(Layout.literal(half), columns, Layout.literal(file)));
            }
          } catch (SQLException e) {
            throw new IOException(e);
          }
        });
  }

  /** A folder of files that belong to the table, made once. */
  public Path files(GeneratedTable table, String kind, Maker maker) throws IOException {
    Path whole = folder.resolve("files").resolve(table.name()).resolve(kind);
    if (!Files.exists(whole)) {
      Path draft = Folders.fresh(whole.resolveSibling(kind + ".draft"));
      maker.fill(draft);
      Files.move(draft, whole);
    }
    return whole;
  }

  public BenchDatabase database(DatabaseKind engine) throws IOException {
    BenchDatabase database = running.get(engine);
    if (database == null) {
      Path home = folder.resolve(engine.id());
      database =
          switch (engine) {
            case POSTGRES -> Postgres.start(tools, home);
            case MYSQL -> Mysql.start(tools, home);
          };
      running.put(engine, database);
    }
    return database;
  }

  /** Drops what a run loaded, before the servers spend another run's time on tidying it. */
  public void dropTargets() throws IOException {
    for (BenchDatabase database : running.values()) {
      database.drop(GeneratedTable.TARGET);
      if (database instanceof Postgres) {
        ChangingTable.drop(database);
        database
            .client("DROP DATABASE IF EXISTS " + ExpectedOutput.Cloned.DATABASE)
            .with("PGOPTIONS", "--client-min-messages=warning")
            .run();
      }
    }
  }

  public void settle() throws IOException {
    for (BenchDatabase database : running.values()) {
      database.settle();
    }
  }

  /** The CPU time that the servers have used so far. */
  public double cpuSeconds() throws IOException {
    double seconds = 0;
    for (BenchDatabase database : running.values()) {
      seconds += database.server().cpuSeconds();
    }
    return seconds;
  }

  /** Stops the servers. They start again when next asked for. */
  @Override
  public void close() {
    running.values().forEach(database -> database.server().close());
    running.clear();
    warm.clear();
  }

  private void make(DatabaseKind engine, GeneratedTable table) throws IOException {
    System.err.println("Making " + table.name() + " in " + engine.title());
    BenchDatabase database = database(engine);
    database.create(DRAFT, table.shape());
    if (database instanceof Postgres postgres) {
      postgres.generate(table, DRAFT);
      database.client("ALTER INDEX draft_pkey RENAME TO " + table.name() + "_pkey").run();
    } else {
      for (Path file : Folders.visibleFiles(csv(table))) {
        database.load(file, DRAFT, table.shape()).run();
      }
      database.client("ANALYZE TABLE " + DRAFT).run();
      // Writes the table's dirty pages now, and not during a run.
      database.client("FLUSH TABLES " + DRAFT + " FOR EXPORT").run();
    }
    database.client("ALTER TABLE " + DRAFT + " RENAME TO " + table.name()).run();
  }
}
