package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Spark's JDBC data source in local mode. It is told the key's bounds and the files' schema. */
public record Spark(Warehouse warehouse, Tools tools) {

  /** The packages that Spark's own launcher opens. */
  private static final List<String> OPENED =
      Stream.of(
              "java.lang",
              "java.lang.invoke",
              "java.nio",
              "java.util",
              "sun.nio.ch",
              "sun.util.calendar")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toList();

  public Trial.Setup read(Engine engine, Table table, Format format) {
    return folder -> {
      Server server = warehouse.holding(engine, table).server();
      Path rows = Trial.rowsFolder(folder);
      List<String> to = format == Format.CSV ? csv(rows) : List.of("parquet", "path=" + rows);
      return new Trial(
          spark(source(server, engine, table), to, server, folder),
          new Output.Written(table, rows, format.layout()));
    };
  }

  public Trial.Setup load(Engine engine, Table table) {
    return folder -> {
      String schema =
          table.shape().list(c -> c.name() + " " + c.type().replaceAll(".*char.*|text", "string"));
      List<String> from =
          Stream.concat(csv(warehouse.csv(table)).stream(), Stream.of("schema=" + schema)).toList();
      return into(engine, table, from, folder);
    };
  }

  /** PostgreSQL to PostgreSQL. */
  public Trial.Setup copy(Table table) {
    return folder -> {
      Server server = warehouse.holding(Engine.POSTGRES, table).server();
      return into(Engine.POSTGRES, table, source(server, Engine.POSTGRES, table), folder);
    };
  }

  private Trial into(Engine engine, Table table, List<String> from, Path folder)
      throws IOException {
    Server server = warehouse.awaiting(engine, table.shape()).server();
    List<String> to =
        List.of(
            "jdbc",
            "url=" + server.jdbcUrl(),
            "user=" + Server.NAME,
            "dbtable=" + Table.TARGET,
            "numPartitions=" + Trial.TASKS,
            "batchsize=" + Tuning.BATCH_ROWS,
            engine == Engine.POSTGRES
                ? "reWriteBatchedInserts=true"
                : "rewriteBatchedStatements=true");
    return new Trial(spark(from, to, server, folder), new Output.Loaded(table, engine));
  }

  private static List<String> source(Server server, Engine engine, Table table) {
    return List.of(
        "jdbc",
        "url=" + server.jdbcUrl(),
        "user=" + Server.NAME,
        "dbtable=" + table.name(),
        "partitionColumn=id",
        "lowerBound=" + table.first(),
        "upperBound=" + (table.last() + 1),
        "numPartitions=" + Trial.TASKS,
        // This value makes MySQL's driver stream the rows.
        "fetchsize=" + (engine == Engine.POSTGRES ? Tuning.FETCH_ROWS : Integer.MIN_VALUE));
  }

  private static List<String> csv(Path folder) {
    return List.of("csv", "path=" + folder, "header=true", "escape=\"");
  }

  private Command spark(List<String> from, List<String> to, Server server, Path folder)
      throws IOException {
    return Tuning.java(tools, Tool.SPARK, folder)
        .andAll(OPENED)
        .and("-Dspark.master=local[" + Trial.TASKS + "]", "-Dspark.ui.enabled=false")
        .and("-Dspark.driver.host=" + Server.HOST, "-Dspark.log.level=WARN")
        .and("io.ladle.internal.bench.program.SparkJob")
        .andAll(from)
        .and("to")
        .andAll(to)
        .with("SPARK_LOCAL_IP", Server.HOST)
        .with("PASSWORD", server.password());
  }
}
