package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Column;
import io.ladle.internal.bench.data.Database;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Layout;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Sqoop 1.4.7 on Java 8. It is asked to quote and escape only where the table needs it. */
public record Sqoop(Warehouse warehouse, Tools tools) {

  public Trial.Setup read(Engine engine, Table table, Format format) {
    return folder -> {
      Command command = importing(engine, table, folder).andAll(columns(table));
      if (engine == Engine.POSTGRES) {
        // On MySQL, Sqoop streams the rows by itself.
        command = command.and("--fetch-size", Tuning.FETCH_ROWS);
      }
      if (format == Format.PARQUET) {
        return written(command.and("--as-parquetfile"), table, folder, Layout.PARQUET_WITH_MILLIS);
      }
      if (table.shape().needsQuotes()) {
        command =
            command
                .and("--optionally-enclosed-by", "\"", "--escaped-by", "\\\\")
                .and("--null-string", "NULL", "--null-non-string", "NULL");
      }
      return written(command, table, folder, Layout.ESCAPED);
    };
  }

  /** Reads to text through psql or mysqldump. Given --columns, it would fall back to JDBC. */
  public Trial.Setup readDirect(Engine engine, Table table) {
    return folder -> {
      Command command = importing(engine, table, folder).and("--direct");
      return switch (engine) {
        case POSTGRES -> written(command, table, folder, Layout.HEADLESS_CSV);
        case MYSQL ->
            written(
                command.and("--mysql-delimiters", "--", "--set-gtid-purged=OFF"),
                table,
                folder,
                Layout.MYSQLDUMP);
      };
    };
  }

  /** Loads by INSERT statements of many rows. */
  public Trial.Setup load(Engine engine, Table table) {
    return folder ->
        exporting(
            engine,
            table,
            folder,
            List.of(
                "-Dsqoop.export.records.per.statement=100",
                "-Dsqoop.export.statements.per.transaction=1000"),
            List.of());
  }

  /** Loads through COPY or mysqlimport. */
  public Trial.Setup loadDirect(Engine engine, Table table) {
    return folder -> exporting(engine, table, folder, List.of(), List.of("--direct"));
  }

  private Command importing(Engine engine, Table table, Path folder) throws IOException {
    return sqoop("import", List.of(), warehouse.holding(engine, table), engine, folder)
        .and("--table", table.name(), "--target-dir", Trial.rowsFolder(folder));
  }

  private Trial exporting(
      Engine engine, Table table, Path folder, List<String> properties, List<String> flags)
      throws IOException {
    Path input = text(table);
    Command command =
        sqoop("export", properties, warehouse.awaiting(engine, table.shape()), engine, folder)
            .and("--table", Table.TARGET, "--export-dir", input)
            .andAll(columns(table))
            .andAll(flags);
    if (table.shape().needsQuotes()) {
      command =
          command
              .and("--optionally-enclosed-by", "\"", "--escaped-by", "\\\\")
              .and("--input-null-string", "NULL", "--input-null-non-string", "NULL")
              // COPY takes its word for NULL from this one.
              .and("--null-string", "NULL");
    }
    return new Trial(command, new Output.Loaded(table, engine));
  }

  /** The rows in {@link Layout#ESCAPED}, since Sqoop knows neither headers nor doubled quotes. */
  private Path text(Table table) throws IOException {
    return warehouse.files(
        table,
        "escaped",
        draft -> {
          Database postgres = warehouse.holding(Engine.POSTGRES, table);
          for (int half = 0; half < 2; half++) {
            String copy = "COPY (%s) TO STDOUT (FORMAT csv, ESCAPE '\\', NULL 'NULL')";
            postgres
                .client(copy.formatted(table.halves().get(half)))
                .into(draft.resolve("part-" + half))
                .run();
          }
        });
  }

  private Command sqoop(
      String verb, List<String> properties, Database database, Engine engine, Path folder)
      throws IOException {
    Path generated = Files.createDirectory(folder.resolve("generated"));
    Path password = Files.writeString(folder.resolve("password"), database.server().password());
    Path clients = tools.program(engine == Engine.POSTGRES ? Tool.POSTGRES : Tool.MYSQL, "");
    String classPath = generated + ":" + tools.classPath(Tool.SQOOP);
    return Command.of(tools.program(Tool.JAVA8, "java"), "-cp", classPath)
        .andAll(Tuning.jvm(folder))
        .and(Tuning.logging(), "org.apache.sqoop.Sqoop", verb)
        .andAll(Tuning.localRunner(folder))
        .andAll(properties)
        .and("--connect", database.server().jdbcUrl(), "--username", Server.NAME)
        .and("--password-file", password)
        .and("--num-mappers", Trial.TASKS, "--skip-dist-cache")
        .and("--bindir", generated, "--outdir", folder)
        .with("PATH", clients + ":" + System.getenv("PATH"));
  }

  /** On MySQL 9, Sqoop would find the columns in the wrong order. */
  private static List<String> columns(Table table) {
    return List.of("--columns", table.shape().list(Column::name));
  }

  private static Trial written(Command command, Table table, Path folder, Layout layout) {
    return new Trial(command, new Output.Written(table, Trial.rowsFolder(folder), layout));
  }
}
