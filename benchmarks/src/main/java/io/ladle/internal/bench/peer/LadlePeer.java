package io.ladle.internal.bench.peer;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.internal.bench.data.BenchDatabase;
import io.ladle.internal.bench.data.ChangingTable;
import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedColumn;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.ServerProcess;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Ladle's launcher, on job files that set nothing but the number of tasks.
 *
 * @param jvmFlags the launcher's LADLE_OPTS
 */
public record LadlePeer(Warehouse warehouse, Path launcher, String jvmFlags) {

  public Trial.Setup read(DatabaseKind engine, GeneratedTable table, OutputKind format) {
    return folder ->
        new Trial(
            reading("run", engine, table, format, folder),
            new ExpectedOutput.Written(table, Trial.rowsFolder(folder), format.layout()));
  }

  /** From PostgreSQL to a new Iceberg table. */
  public Trial.Setup toIceberg(GeneratedTable table) {
    return folder -> {
      BenchDatabase database = warehouse.holding(DatabaseKind.POSTGRES, table);
      Path lake = Trial.rowsFolder(folder);
      ObjectNode sink = JsonNodeFactory.instance.objectNode().put("type", "iceberg");
      sink.put("table", ExpectedOutput.Committed.TABLE);
      sink.putObject("catalog").put("type", "hadoop").put("warehouse", lake.toString());
      return new Trial(
          job("run", jdbc(database).put("table", table.name()), sink, database, folder),
          new ExpectedOutput.Committed(table, lake));
    };
  }

  /** One job for all the PostgreSQL tables that match the pattern. */
  public Trial.Setup readAll(String pattern, List<GeneratedTable> tables, OutputKind format) {
    return folder -> {
      Path rows = Trial.rowsFolder(folder);
      List<ExpectedOutput> outputs = new ArrayList<>();
      for (GeneratedTable table : tables) {
        warehouse.holding(DatabaseKind.POSTGRES, table);
        outputs.add(new ExpectedOutput.Written(table, rows.resolve(table.name()), format.layout()));
      }
      BenchDatabase database = warehouse.database(DatabaseKind.POSTGRES);
      ObjectNode source = jdbc(database);
      source.putObject("tables").putArray("include").add(pattern);
      ObjectNode sink = file(rows.resolve("${table}"), format);
      return new Trial(List.of(job("run", source, sink, database, folder)), outputs);
    };
  }

  /** Loads files into an empty table that has its key. */
  public Trial.Setup load(DatabaseKind engine, GeneratedTable table, OutputKind format) {
    return folder -> {
      Path files = format == OutputKind.CSV ? warehouse.csv(table) : warehouse.parquet(table);
      BenchDatabase database = warehouse.awaiting(engine, table.shape());
      ObjectNode sink = jdbc(database).put("table", GeneratedTable.TARGET);
      return new Trial(
          job("run", file(files, format), sink, database, folder),
          new ExpectedOutput.Loaded(table, engine));
    };
  }

  /** Loads CSV files into a table that the job makes, with types that it is told or infers. */
  public Trial.Setup create(DatabaseKind engine, GeneratedTable table, boolean infer) {
    return folder -> {
      ObjectNode source = file(warehouse.csv(table), OutputKind.CSV);
      ObjectNode types = source.putObject("types");
      for (GeneratedColumn column : table.shape().columns()) {
        types.put(column.name(), infer ? "infer" : column.ladleType());
      }
      return creating(engine, table, source, folder);
    };
  }

  /** From PostgreSQL to a table that the job makes there. */
  public Trial.Setup copy(GeneratedTable table) {
    return folder -> {
      ObjectNode source = jdbc(warehouse.holding(DatabaseKind.POSTGRES, table));
      return creating(DatabaseKind.POSTGRES, table, source.put("table", table.name()), folder);
    };
  }

  /** Plans the job of {@link #read}, and moves nothing. */
  public Trial.Setup plan(DatabaseKind engine, GeneratedTable table, OutputKind format) {
    return folder -> {
      Path plan = folder.resolve("plan.json");
      return new Trial(
          reading("plan", engine, table, format, folder).into(plan),
          new ExpectedOutput.Listed(plan, "/splits", Trial.TASKS));
    };
  }

  /** Only starts the JVM and loads the plugins, as every command must. */
  public Trial.Setup start() {
    return folder -> {
      Path plugins = folder.resolve("plugins.json");
      return new Trial(
          ladle(folder, "plugins").into(plugins),
          new ExpectedOutput.Listed(plugins, "/plugins", 1));
    };
  }

  /** A mirror's run after some rows have changed, from the log or else with a cursor. */
  public Trial.Setup mirror(GeneratedTable table, boolean byLog) {
    return folder -> {
      BenchDatabase database = warehouse.holding(DatabaseKind.POSTGRES, table);
      database.drop(GeneratedTable.TARGET);
      ChangingTable changing = ChangingTable.before(database, table);
      Command run = mirroring(database, byLog, folder);
      run.run();
      // The first load's own WAL is no part of a later night's work.
      database.client("VACUUM (ANALYZE) " + GeneratedTable.TARGET).run();
      database.settle();
      run.run();
      changing.change();
      return new Trial(run, new ExpectedOutput.Loaded(table, DatabaseKind.POSTGRES));
    };
  }

  /** The job that keeps a mirror of {@link ChangingTable}, from the log or else with a cursor. */
  public Command mirroring(BenchDatabase database, boolean byLog, Path folder) throws IOException {
    ObjectNode source = jdbc(database).put("table", ChangingTable.NAME);
    if (byLog) {
      source.putObject("incremental").put("log", true);
    } else {
      source.putObject("incremental").put("column", ChangingTable.CURSOR);
    }
    ObjectNode sink =
        jdbc(database)
            .put("table", GeneratedTable.TARGET)
            .put("create", true)
            .put("mode", "mirror");
    return job("run", source, sink, database, folder);
  }

  private Command reading(
      String verb, DatabaseKind engine, GeneratedTable table, OutputKind format, Path folder)
      throws IOException {
    BenchDatabase database = warehouse.holding(engine, table);
    ObjectNode source = jdbc(database).put("table", table.name());
    return job(verb, source, file(Trial.rowsFolder(folder), format), database, folder);
  }

  private Trial creating(DatabaseKind engine, GeneratedTable table, ObjectNode source, Path folder)
      throws IOException {
    BenchDatabase database = warehouse.database(engine);
    database.drop(GeneratedTable.TARGET);
    ObjectNode sink = jdbc(database).put("table", GeneratedTable.TARGET).put("create", true);
    sink.putArray("key").add("id");
    return new Trial(
        job("run", source, sink, database, folder), new ExpectedOutput.Loaded(table, engine));
  }

  private Command job(
      String verb, ObjectNode source, ObjectNode sink, BenchDatabase database, Path folder)
      throws IOException {
    ObjectNode job = JsonNodeFactory.instance.objectNode().put("tasks", Trial.TASKS);
    job.set("source", source);
    job.set("sink", sink);
    Path file = folder.resolve("job.json");
    new ObjectMapper().writerWithDefaultPrettyPrinter().writeValue(file.toFile(), job);
    return ladle(folder, verb).and(file).with("PASSWORD", database.server().password());
  }

  /** The launcher's class data archive is shared by the runs of a case, and by no others. */
  private Command ladle(Path folder, String verb) {
    return Command.of(launcher, verb, "--json")
        .with("LADLE_OPTS", jvmFlags)
        .with("XDG_CACHE_HOME", folder.resolveSibling(".cache"));
  }

  private static ObjectNode jdbc(BenchDatabase database) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("type", "jdbc")
        .put("url", database.server().jdbcUrl())
        .put("user", ServerProcess.NAME)
        .put("password", "${env:PASSWORD}");
  }

  private static ObjectNode file(Path path, OutputKind format) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("type", "file")
        .put("path", path.toString())
        .put("format", format.id());
  }
}
