package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Database;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Output;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Two psql or mysql clients, each moving half the rows as text. */
public record NativeClients(Warehouse warehouse) {

  public Trial.Setup read(Engine engine, Table table) {
    return folder -> {
      Database database = warehouse.holding(engine, table);
      Path rows = Files.createDirectory(Trial.rowsFolder(folder));
      List<Command> clients = new ArrayList<>();
      for (String half : table.halves()) {
        clients.add(database.dump(half, rows.resolve("part-" + clients.size())));
      }
      return new Trial(clients, List.of(new Output.Written(table, rows, database.dumpLayout())));
    };
  }

  public Trial.Setup load(Engine engine, Table table) {
    return folder -> {
      List<Path> files = Folders.visibleFiles(warehouse.csv(table));
      Database database = warehouse.awaiting(engine, table.shape());
      return new Trial(
          files.stream().map(file -> database.load(file, Table.TARGET, table.shape())).toList(),
          List.of(new Output.Loaded(table, engine)));
    };
  }

  /** PostgreSQL to PostgreSQL, through two pipes. */
  public Trial.Setup copy(Table table) {
    return folder -> {
      Database database = warehouse.holding(Engine.POSTGRES, table);
      Command in =
          warehouse
              .awaiting(Engine.POSTGRES, table.shape())
              .client("\\copy " + Table.TARGET + " FROM PSTDIN");
      List<Command> pipes = new ArrayList<>();
      for (String half : table.halves()) {
        pipes.add(database.client("\\copy (" + half + ") TO STDOUT").pipedTo(in));
      }
      return new Trial(pipes, List.of(new Output.Loaded(table, Engine.POSTGRES)));
    };
  }
}
