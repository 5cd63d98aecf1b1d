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
import java.util.ArrayList;
import java.util.List;

/** Two processes that each stream half the rows through ADBC and pyarrow into Parquet. */
public record Adbc(Warehouse warehouse, Tools tools) {
  public Trial.Setup read(GeneratedTable table) {
    return folder -> {
      ServerProcess server = warehouse.holding(DatabaseKind.POSTGRES, table).server();
      String source =
          Resources.toString(Resources.getResource(Adbc.class, "adbc_to_parquet.py"), UTF_8);
      Path script = Files.writeString(folder.resolve("to_parquet.py"), source);
      Path rows = Files.createDirectory(Trial.rowsFolder(folder));
      List<Command> readers = new ArrayList<>();
      for (String half : table.halves()) {
        readers.add(
            Command.of(tools.program(Tool.ADBC, "python"), "-I", script)
                .and(rows.resolve("part-" + readers.size() + ".parquet"), half)
                .with("URL", server.uri(ServerProcess.NAME)));
      }
      return new Trial(readers, List.of(new ExpectedOutput.Written(table, rows, Layout.PARQUET)));
    };
  }
}
