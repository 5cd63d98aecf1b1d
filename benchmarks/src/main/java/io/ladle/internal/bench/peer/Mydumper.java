package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.ServerProcess;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Path;

/** mydumper, on one snapshot, into files of INSERT statements. */
public record Mydumper(Warehouse warehouse, Tools tools) {
  public Trial.Setup read(GeneratedTable table) {
    return folder -> {
      ServerProcess server = warehouse.holding(DatabaseKind.MYSQL, table).server();
      Path rows = Trial.rowsFolder(folder);
      Command command =
          Command.of(tools.debianProgram("mydumper"), "--host", ServerProcess.HOST)
              .and(
                  "--port",
                  server.port(),
                  "--user",
                  ServerProcess.NAME,
                  "--database",
                  ServerProcess.NAME)
              .and("--tables-list", table.name(), "--no-schemas", "--outputdir", rows)
              .and("--threads", Trial.TASKS, "--rows", table.rows() / Trial.TASKS)
              .with("MYSQL_PWD", server.password());
      return new Trial(command, new ExpectedOutput.Inserts(table, rows));
    };
  }
}
