package io.ladle.internal.bench.peer;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.internal.bench.data.Column;
import io.ladle.internal.bench.data.Database;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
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
public record Ladle(Warehouse warehouse, Path launcher, String jvmFlags) {

  public Trial.Setup read(Engine engine, Table table, Format format) {
    return folder ->
        new Trial(
            reading("run", engine, table, format, folder),
            new Output.Written(table, Trial.rowsFolder(folder), format.layout()));
  }

  /** One job for all the PostgreSQL tables that match the pattern. */
  public Trial.Setup readAll(String pattern, List<Table> tables, Format format) {
    return folder -> {
      Path rows = Trial.rowsFolder(folder);
      List<Output> outputs = new ArrayList<>();
      for (Table table : tables) {
        warehouse.holding(Engine.POSTGRES, table);
        outputs.add(new Output.Written(table, rows.resolve(table.name()), format.layout()));
      }
      Database database = warehouse.database(Engine.POSTGRES);
      ObjectNode source = jdbc(database);
      source.putObject("tables").putArray("include").add(pattern);
      ObjectNode sink = file(rows.resolve("${table}"), format);
      return new Trial(List.of(job("run", source, sink, database, folder)), outputs);
    };
  }

  /** Loads files into an empty table that has its key. */
  public Trial.Setup load(Engine engine, Table table, Format format) {
    return folder -> {
      Path files = format == Format.CSV ? warehouse.csv(table) : warehouse.parquet(table);
      Database database = warehouse.awaiting(engine, table.shape());
      ObjectNode sink = jdbc(database).put("table", Table.TARGET);
      return new Trial(
          job("run", file(files, format), sink, database, folder),
          new Output.Loaded(table, engine));
    };
  }

  /** Loads CSV files into a table that the job makes, with types that it is told or infers. */
  public Trial.Setup create(Engine engine, Table table, boolean infer) {
    return folder -> {
      ObjectNode source = file(warehouse.csv(table), Format.CSV);
      ObjectNode types = source.putObject("types");
      for (Column column : table.shape().columns()) {
        types.put(column.name(), infer ? "infer" : column.ladleType());
      }
      return creating(engine, table, source, folder);
    };
  }

  /** From PostgreSQL to a table that the job makes there. */
  public Trial.Setup copy(Table table) {
    return folder -> {
      ObjectNode source = jdbc(warehouse.holding(Engine.POSTGRES, table));
      return creating(Engine.POSTGRES, table, source.put("table", table.name()), folder);
    };
  }

  /** Plans the job of {@link #read}, and moves nothing. */
  public Trial.Setup plan(Engine engine, Table table, Format format) {
    return folder -> {
      Path plan = folder.resolve("plan.json");
      return new Trial(
          reading("plan", engine, table, format, folder).into(plan),
          new Output.Listed(plan, "/splits", Trial.TASKS));
    };
  }

  /** Only starts the JVM and loads the plugins, as every command must. */
  public Trial.Setup start() {
    return folder -> {
      Path plugins = folder.resolve("plugins.json");
      return new Trial(
          ladle(folder, "plugins").into(plugins), new Output.Listed(plugins, "/plugins", 1));
    };
  }

  private Command reading(String verb, Engine engine, Table table, Format format, Path folder)
      throws IOException {
    Database database = warehouse.holding(engine, table);
    ObjectNode source = jdbc(database).put("table", table.name());
    return job(verb, source, file(Trial.rowsFolder(folder), format), database, folder);
  }

  private Trial creating(Engine engine, Table table, ObjectNode source, Path folder)
      throws IOException {
    Database database = warehouse.database(engine);
    database.drop(Table.TARGET);
    ObjectNode sink = jdbc(database).put("table", Table.TARGET).put("create", true);
    sink.putArray("key").add("id");
    return new Trial(job("run", source, sink, database, folder), new Output.Loaded(table, engine));
  }

  private Command job(
      String verb, ObjectNode source, ObjectNode sink, Database database, Path folder)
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

  private static ObjectNode jdbc(Database database) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("type", "jdbc")
        .put("url", database.server().jdbcUrl())
        .put("user", Server.NAME)
        .put("password", "${env:PASSWORD}");
  }

  private static ObjectNode file(Path path, Format format) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("type", "file")
        .put("path", path.toString())
        .put("format", format.id());
  }
}
