package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Database;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Server;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.nio.file.Files;
import java.nio.file.Path;

/** pgcopydb, which makes the table, its rows and its key in another database of the server. */
public record Pgcopydb(Warehouse warehouse, Tools tools) {
  public Trial.Setup copy(Table table) {
    return folder -> {
      Database database = warehouse.holding(Engine.POSTGRES, table);
      warehouse.dropTargets();
      database.client("CREATE DATABASE " + Output.Cloned.DATABASE).run();
      long bytes = Long.parseLong(database.client(size(table)).run());
      Path filters =
          Files.writeString(
              folder.resolve("filters.ini"), "[include-only-table]\npublic." + table.name() + "\n");
      Server server = database.server();
      Command command =
          Command.of(tools.debianProgram("pgcopydb"), "clone", "--dir", folder.resolve("work"))
              .and("--filters", filters, "--skip-large-objects", "--table-jobs", Trial.TASKS)
              .and("--split-tables-larger-than", bytes * 2 / (2 * Trial.TASKS - 1) + "B")
              .with("PGCOPYDB_SOURCE_PGURI", server.uri(Server.NAME))
              .with("PGCOPYDB_TARGET_PGURI", server.uri(Output.Cloned.DATABASE))
              .with("PATH", tools.program(Tool.POSTGRES, ""));
      return new Trial(command, new Output.Cloned(table));
    };
  }

  private static String size(Table table) {
    return "SELECT pg_table_size('" + table.name() + "')";
  }
}
