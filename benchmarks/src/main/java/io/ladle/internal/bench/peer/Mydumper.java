package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Path;

/** mydumper, on one snapshot, into files of INSERT statements. */
public record Mydumper(Warehouse warehouse, Tools tools) {
  public Trial.Setup read(Table table) {
    return folder -> {
      Server server = warehouse.holding(Engine.MYSQL, table).server();
      Path rows = Trial.rowsFolder(folder);
      Command command =
          Command.of(tools.debianProgram("mydumper"), "--host", Server.HOST)
              .and("--port", server.port(), "--user", Server.NAME, "--database", Server.NAME)
              .and("--tables-list", table.name(), "--no-schemas", "--outputdir", rows)
              .and("--threads", Trial.TASKS, "--rows", table.rows() / Trial.TASKS)
              .with("MYSQL_PWD", server.password());
      return new Trial(command, new Output.Inserts(table, rows));
    };
  }
}
