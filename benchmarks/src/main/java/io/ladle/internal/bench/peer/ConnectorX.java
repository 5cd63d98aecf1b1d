package io.ladle.internal.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.Layout;
import io.ladle.internal.bench.data.ServerProcess;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Files;
import java.nio.file.Path;

/** ConnectorX into an Arrow table in memory, and pyarrow from there to Parquet. */
public record ConnectorX(Warehouse warehouse, Tools tools) {

  public Trial.Setup read(DatabaseKind engine, GeneratedTable table) {
    return folder -> {
      ServerProcess server = warehouse.holding(engine, table).server();
      String url = server.uri(ServerProcess.NAME);
      String source =
          Resources.toString(Resources.getResource(ConnectorX.class, "to_parquet.py"), UTF_8);
      Path script = Files.writeString(folder.resolve("to_parquet.py"), source);
      Path rows = Files.createDirectory(Trial.rowsFolder(folder));
      Command command =
          Command.of(tools.program(Tool.CONNECTORX, "python"), "-I", script, rows)
              .andAll(table.halves())
              // Else it would leave TCP for the server's socket file.
              .with("URL", url + (engine == DatabaseKind.MYSQL ? "?prefer_socket=false" : ""));
      return new Trial(command, new ExpectedOutput.Written(table, rows, Layout.PARQUET));
    };
  }
}
