package io.ladle.internal.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Layout;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Files;
import java.nio.file.Path;

/** ConnectorX into an Arrow table in memory, and pyarrow from there to Parquet. */
public record ConnectorX(Warehouse warehouse, Tools tools) {

  public Trial.Setup read(Engine engine, Table table) {
    return folder -> {
      Server server = warehouse.holding(engine, table).server();
      String url = server.uri(Server.NAME);
      String source =
          Resources.toString(Resources.getResource(ConnectorX.class, "to_parquet.py"), UTF_8);
      Path script = Files.writeString(folder.resolve("to_parquet.py"), source);
      Path rows = Files.createDirectory(Trial.rowsFolder(folder));
      Command command =
          Command.of(tools.program(Tool.CONNECTORX, "python"), "-I", script, rows)
              .andAll(table.halves())
              // Else it would leave TCP for the server's socket file.
              .with("URL", url + (engine == Engine.MYSQL ? "?prefer_socket=false" : ""));
      return new Trial(command, new Output.Written(table, rows, Layout.PARQUET));
    };
  }
}
