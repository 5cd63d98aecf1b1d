package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.BenchDatabase;
import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.ServerProcess;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Files;
import java.nio.file.Path;

/** pgcopydb, which makes the table, its rows and its key in another database of the server. */
public record Pgcopydb(Warehouse warehouse, Tools tools) {
  public Trial.Setup copy(GeneratedTable table) {
    return folder -> {
      BenchDatabase database = warehouse.holding(DatabaseKind.POSTGRES, table);
      warehouse.dropTargets();
      database.client("CREATE DATABASE " + ExpectedOutput.Cloned.DATABASE).run();
      long bytes = Long.parseLong(database.client(size(table)).run());
      Path filters =
          Files.writeString(
              folder.resolve("filters.ini"), "[include-only-table]\npublic." + table.name() + "\n");
      ServerProcess server = database.server();
      Command command =
          Command.of(tools.debianProgram("pgcopydb"), "clone", "--dir", folder.resolve("work"))
              .and("--filters", filters, "--skip-large-objects", "--table-jobs", Trial.TASKS)
              .and("--split-tables-larger-than", bytes * 2 / (2 * Trial.TASKS - 1) + "B")
              .with("PGCOPYDB_SOURCE_PGURI", server.uri(ServerProcess.NAME))
              .with("PGCOPYDB_TARGET_PGURI", server.uri(ExpectedOutput.Cloned.DATABASE))
              .with("PATH", tools.program(Tool.POSTGRES, ""));
      return new Trial(command, new ExpectedOutput.Cloned(table));
    };
  }

  private static String size(GeneratedTable table) {
    return "SELECT pg_table_size('" + table.name() + "')";
  }
}
