package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.ServerProcess;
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

  public Trial.Setup read(DatabaseKind engine, GeneratedTable table, OutputKind format) {
    return folder -> {
      ServerProcess server = warehouse.holding(engine, table).server();
      Path rows = Trial.rowsFolder(folder);
      List<String> to = format == OutputKind.CSV ? csv(rows) : List.of(format.id(), "path=" + rows);
      return new Trial(
          spark(source(server, engine, table), to, server, folder),
          new ExpectedOutput.Written(table, rows, format.layout()));
    };
  }

  /** From PostgreSQL to a new Iceberg table. */
  public Trial.Setup toIceberg(GeneratedTable table) {
    return folder -> {
      ServerProcess server = warehouse.holding(DatabaseKind.POSTGRES, table).server();
      Path lake = Trial.rowsFolder(folder);
      List<String> to =
          List.of("iceberg", "warehouse=" + lake, "table=" + ExpectedOutput.Committed.TABLE);
      return new Trial(
          spark(source(server, DatabaseKind.POSTGRES, table), to, server, folder),
          new ExpectedOutput.Committed(table, lake));
    };
  }

  /** A trial that writes ORC, whose output is checked as the Parquet that Spark makes of it. */
  public Trial.Setup converting(Trial.Setup orc) {
    return folder -> {
      Trial trial = orc.in(folder);
      ExpectedOutput.Written rows = (ExpectedOutput.Written) trial.outputs().get(0);
      Path copy = rows.folder().resolve("_parquet");
      Command convert =
          spark(
              List.of("orc", "path=" + rows.folder()), List.of("parquet", "path=" + copy), folder);
      return new Trial(
          trial.commands(),
          List.of(
              new ExpectedOutput.Converted(
                  rows.folder(),
                  convert,
                  new ExpectedOutput.Written(rows.table(), copy, rows.layout()))));
    };
  }

  public Trial.Setup load(DatabaseKind engine, GeneratedTable table) {
    return folder -> {
      String schema =
          table.shape().list(c -> c.name() + " " + c.type().replaceAll(".*char.*|text", "string"));
      List<String> from =
          Stream.concat(csv(warehouse.csv(table)).stream(), Stream.of("schema=" + schema)).toList();
      return into(engine, table, from, folder);
    };
  }

  /** PostgreSQL to PostgreSQL. */
  public Trial.Setup copy(GeneratedTable table) {
    return folder -> {
      ServerProcess server = warehouse.holding(DatabaseKind.POSTGRES, table).server();
      return into(
          DatabaseKind.POSTGRES, table, source(server, DatabaseKind.POSTGRES, table), folder);
    };
  }

  private Trial into(DatabaseKind engine, GeneratedTable table, List<String> from, Path folder)
      throws IOException {
    ServerProcess server = warehouse.awaiting(engine, table.shape()).server();
    List<String> to =
        List.of(
            "jdbc",
            "url=" + server.jdbcUrl(),
            "user=" + ServerProcess.NAME,
            "dbtable=" + GeneratedTable.TARGET,
            "numPartitions=" + Trial.TASKS,
            "batchsize=" + Tuning.BATCH_ROWS,
            engine == DatabaseKind.POSTGRES
                ? "reWriteBatchedInserts=true"
                : "rewriteBatchedStatements=true");
    return new Trial(spark(from, to, server, folder), new ExpectedOutput.Loaded(table, engine));
  }

  private static List<String> source(
      ServerProcess server, DatabaseKind engine, GeneratedTable table) {
    return List.of(
        "jdbc",
        "url=" + server.jdbcUrl(),
        "user=" + ServerProcess.NAME,
        "dbtable=" + table.name(),
        "partitionColumn=id",
        "lowerBound=" + table.first(),
        "upperBound=" + (table.last() + 1),
        "numPartitions=" + Trial.TASKS,
        // This value makes MySQL's driver stream the rows.
        "fetchsize=" + (engine == DatabaseKind.POSTGRES ? Tuning.FETCH_ROWS : Integer.MIN_VALUE));
  }

  private static List<String> csv(Path folder) {
    return List.of("csv", "path=" + folder, "header=true", "escape=\"");
  }

  private Command spark(List<String> from, List<String> to, ServerProcess server, Path folder)
      throws IOException {
    return spark(from, to, folder).with("PASSWORD", server.password());
  }

  private Command spark(List<String> from, List<String> to, Path folder) throws IOException {
    return Tuning.java(tools, to.get(0).equals("iceberg") ? Tool.SPARK_ICEBERG : Tool.SPARK, folder)
        .andAll(OPENED)
        .and("-Dspark.master=local[" + Trial.TASKS + "]", "-Dspark.ui.enabled=false")
        .and("-Dspark.driver.host=" + ServerProcess.HOST, "-Dspark.log.level=WARN")
        .and("io.ladle.internal.bench.program.SparkJob")
        .andAll(from)
        .and("to")
        .andAll(to)
        .with("SPARK_LOCAL_IP", ServerProcess.HOST);
  }
}
