package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.BenchDatabase;
import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Two psql or mysql clients, each moving half the rows as text. */
public record NativeClients(Warehouse warehouse) {

  public Trial.Setup read(DatabaseKind engine, GeneratedTable table) {
    return folder -> {
      BenchDatabase database = warehouse.holding(engine, table);
      Path rows = Files.createDirectory(Trial.rowsFolder(folder));
      List<Command> clients = new ArrayList<>();
      for (String half : table.halves()) {
        clients.add(database.dump(half, rows.resolve("part-" + clients.size())));
      }
      return new Trial(
          clients, List.of(new ExpectedOutput.Written(table, rows, database.dumpLayout())));
    };
  }

  public Trial.Setup load(DatabaseKind engine, GeneratedTable table) {
    return folder -> {
      List<Path> files = Folders.visibleFiles(warehouse.csv(table));
      BenchDatabase database = warehouse.awaiting(engine, table.shape());
      return new Trial(
          files.stream()
              .map(file -> database.load(file, GeneratedTable.TARGET, table.shape()))
              .toList(),
          List.of(new ExpectedOutput.Loaded(table, engine)));
    };
  }

  /** PostgreSQL to PostgreSQL, through two pipes. */
  public Trial.Setup copy(GeneratedTable table) {
    return folder -> {
      BenchDatabase database = warehouse.holding(DatabaseKind.POSTGRES, table);
      Command in =
          warehouse
              .awaiting(DatabaseKind.POSTGRES, table.shape())
              .client("\\copy " + GeneratedTable.TARGET + " FROM PSTDIN");
      List<Command> pipes = new ArrayList<>();
      for (String half : table.halves()) {
        pipes.add(database.client("\\copy (" + half + ") TO STDOUT").pipedTo(in));
      }
      return new Trial(pipes, List.of(new ExpectedOutput.Loaded(table, DatabaseKind.POSTGRES)));
    };
  }
}
