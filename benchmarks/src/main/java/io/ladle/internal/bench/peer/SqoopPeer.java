package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.BenchDatabase;
import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedColumn;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.Layout;
import io.ladle.internal.bench.data.ServerProcess;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Sqoop 1.4.7 on Java 8. It is asked to quote and escape only where the table needs it. */
public record SqoopPeer(Warehouse warehouse, Tools tools) {

  public Trial.Setup read(DatabaseKind engine, GeneratedTable table, OutputKind format) {
    return folder -> {
      Command command = importing(engine, table, folder).andAll(columns(table));
      if (engine == DatabaseKind.POSTGRES) {
        // On MySQL, Sqoop streams the rows by itself.
        command = command.and("--fetch-size", Tuning.FETCH_ROWS);
      }
      if (format == OutputKind.PARQUET) {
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
  public Trial.Setup readDirect(DatabaseKind engine, GeneratedTable table) {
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
  public Trial.Setup load(DatabaseKind engine, GeneratedTable table) {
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
  public Trial.Setup loadDirect(DatabaseKind engine, GeneratedTable table) {
    return folder -> exporting(engine, table, folder, List.of(), List.of("--direct"));
  }

  private Command importing(DatabaseKind engine, GeneratedTable table, Path folder)
      throws IOException {
    return sqoop("import", List.of(), warehouse.holding(engine, table), engine, folder)
        .and("--table", table.name(), "--target-dir", Trial.rowsFolder(folder));
  }

  private Trial exporting(
      DatabaseKind engine,
      GeneratedTable table,
      Path folder,
      List<String> properties,
      List<String> flags)
      throws IOException {
    Path input = text(table);
    Command command =
        sqoop("export", properties, warehouse.awaiting(engine, table.shape()), engine, folder)
            .and("--table", GeneratedTable.TARGET, "--export-dir", input)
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
    return new Trial(command, new ExpectedOutput.Loaded(table, engine));
  }

  /** The rows in {@link Layout#ESCAPED}, since Sqoop knows neither headers nor doubled quotes. */
  private Path text(GeneratedTable table) throws IOException {
    return warehouse.files(
        table,
        "escaped",
        draft -> {
          BenchDatabase postgres = warehouse.holding(DatabaseKind.POSTGRES, table);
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
      String verb,
      List<String> properties,
      BenchDatabase database,
      DatabaseKind engine,
      Path folder)
      throws IOException {
    Path generated = Files.createDirectory(folder.resolve("generated"));
    Path password = Files.writeString(folder.resolve("password"), database.server().password());
    Path clients = tools.program(engine == DatabaseKind.POSTGRES ? Tool.POSTGRES : Tool.MYSQL, "");
    String classPath = generated + ":" + tools.classPath(Tool.SQOOP);
    return Command.of(tools.program(Tool.JAVA8, "java"), "-cp", classPath)
        .andAll(Tuning.jvm(folder))
        .and(Tuning.logging(), "org.apache.sqoop.Sqoop", verb)
        .andAll(Tuning.localRunner(folder))
        .andAll(properties)
        .and("--connect", database.server().jdbcUrl(), "--username", ServerProcess.NAME)
        .and("--password-file", password)
        .and("--num-mappers", Trial.TASKS, "--skip-dist-cache")
        .and("--bindir", generated, "--outdir", folder)
        .with("PATH", clients + ":" + System.getenv("PATH"));
  }

  /** On MySQL 9, Sqoop would find the columns in the wrong order. */
  private static List<String> columns(GeneratedTable table) {
    return List.of("--columns", table.shape().list(GeneratedColumn::name));
  }

  private static Trial written(Command command, GeneratedTable table, Path folder, Layout layout) {
    return new Trial(command, new ExpectedOutput.Written(table, Trial.rowsFolder(folder), layout));
  }
}
