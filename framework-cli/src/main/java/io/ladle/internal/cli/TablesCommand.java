package io.ladle.internal.cli;

import com.google.common.collect.ImmutableMap;
import io.ladle.JobReader;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.table.ListedTable;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.cli.view.TextTable;
import io.ladle.internal.cli.view.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List the tables and views of a database.")
final class TablesCommand extends Subcommand {

  @Parameters(
      arity = "0..1",
      paramLabel = "JOB.json|URL",
      description = "A job whose source or sink is the database, or its URL or @NAME.")
  private @Nullable String place;

  @Option(names = "--sink", description = "Of a job with two databases, list the sink's.")
  private boolean sink;

  @Mixin private DatabaseFlags flags = new DatabaseFlags();

  @Override
  void run(Workbench bench) {
    Map<String, Object> job = new LinkedHashMap<>();
    Map<Object, Object> keys = new LinkedHashMap<>();
    if (place != null && Place.isDatabase(place)) {
      keys.putAll(new Place(place).keys());
    } else if (place != null && place.matches("(?s)\\w+://.*")) {
      keys.put("url", place);
    } else if (place != null) {
      job.putAll(JobFile.read(Path.of(place)));
      keys.putAll(database(job));
    }
    keys.putAll(flags.keys());
    if (keys.isEmpty()) {
      throw new InvalidJobException("JOB.json|URL", "name a JDBC URL, or a job that has one");
    }
    JobReader reader = bench.reader(flags.variables());
    JobSpec.Part source = reader.connection("jdbc", keys, job);
    bench.log().hide(reader.redactor());
    bench.show(bench.ladle().tables(source), TablesCommand::json, TablesCommand::print);
  }

  private Map<?, ?> database(Map<String, Object> job) {
    for (String part : sink ? List.of("sink") : List.of("source", "sink")) {
      if (job.get(part) instanceof Map<?, ?> keys
          && (keys.containsKey("url") || keys.containsKey("connection"))) {
        return keys;
      }
    }
    return Map.of();
  }

  private static void print(List<ListedTable> tables, Terminal terminal) {
    TextTable text = new TextTable().add("TABLE", "KIND", "ROWS (ABOUT)", "SIZE", "PRIMARY KEY");
    for (ListedTable table : tables) {
      text.add(
          table.name(),
          table.kind(),
          table.estimatedRows() < 0 ? "" : Words.number(table.estimatedRows()),
          table.estimatedBytes() < 0 ? "" : Words.size(table.estimatedBytes()),
          String.join(", ", table.primaryKey()));
    }
    text.print(terminal.out(), "");
  }

  private static Object json(List<ListedTable> tables) {
    List<Object> documents = new ArrayList<>();
    for (ListedTable table : tables) {
      Map<String, Object> document = new LinkedHashMap<>();
      document.put("table", table.name());
      document.put("kind", table.kind());
      document.put("primaryKey", table.primaryKey());
      if (table.estimatedRows() >= 0) {
        document.put("estimatedRows", table.estimatedRows());
      }
      if (table.estimatedBytes() >= 0) {
        document.put("estimatedBytes", table.estimatedBytes());
      }
      documents.add(document);
    }
    return ImmutableMap.of("status", "succeeded", "tables", documents);
  }
}
