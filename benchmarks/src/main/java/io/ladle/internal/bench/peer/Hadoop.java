package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Column;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Layout;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Path;

/** A job on Hadoop's own DataDrivenDBInputFormat, which writes CSV. */
public record Hadoop(Warehouse warehouse, Tools tools) {

  public Trial.Setup read(Engine engine, Table table) {
    return folder -> {
      Server server = warehouse.holding(engine, table).server();
      boolean postgres = engine == Engine.POSTGRES;
      String driver = postgres ? "org.postgresql.Driver" : "com.mysql.cj.jdbc.Driver";
      // On MySQL, Hadoop streams the rows by itself.
      String url = server.jdbcUrl() + (postgres ? "?defaultRowFetchSize=" + Tuning.FETCH_ROWS : "");
      Path rows = Trial.rowsFolder(folder);
      Command command =
          Tuning.java(tools, Tool.HADOOP, folder)
              .and(Tuning.logging(), "io.ladle.internal.bench.program.HadoopJob")
              .andAll(Tuning.localRunner(folder))
              .and(driver, url, Server.NAME, table.name(), table.shape().list(Column::name), rows)
              .with("PASSWORD", server.password());
      return new Trial(command, new Output.Written(table, rows, Layout.HEADLESS_CSV));
    };
  }
}
