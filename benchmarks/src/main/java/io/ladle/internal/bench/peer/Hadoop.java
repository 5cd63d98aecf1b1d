package io.ladle.internal.bench.peer;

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
import java.nio.file.Path;

/** A job on Hadoop's own DataDrivenDBInputFormat, which writes CSV. */
public record Hadoop(Warehouse warehouse, Tools tools) {

  public Trial.Setup read(DatabaseKind engine, GeneratedTable table) {
    return folder -> {
      ServerProcess server = warehouse.holding(engine, table).server();
      boolean postgres = engine == DatabaseKind.POSTGRES;
      String driver = postgres ? "org.postgresql.Driver" : "com.mysql.cj.jdbc.Driver";
      // On MySQL, Hadoop streams the rows by itself.
      String url = server.jdbcUrl() + (postgres ? "?defaultRowFetchSize=" + Tuning.FETCH_ROWS : "");
      Path rows = Trial.rowsFolder(folder);
      Command command =
          Tuning.java(tools, Tool.HADOOP, folder)
              .and(Tuning.logging(), "io.ladle.internal.bench.program.HadoopJob")
              .andAll(Tuning.localRunner(folder))
              .and(
                  driver,
                  url,
                  ServerProcess.NAME,
                  table.name(),
                  table.shape().list(GeneratedColumn::name),
                  rows)
              .with("PASSWORD", server.password());
      return new Trial(command, new ExpectedOutput.Written(table, rows, Layout.HEADLESS_CSV));
    };
  }
}
