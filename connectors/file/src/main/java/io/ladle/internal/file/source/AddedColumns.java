package io.ladle.internal.file.source;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Partitions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** The columns that a job adds to say where and when each row came from. */
final class AddedColumns {
  private static final String FILE_NAME = "fileName";
  private static final String FILE_PATH = "filePath";
  private static final String LOAD_TIME = "loadTime";

  static final Option<Map<String, String>> KEY =
      Option.textMap(
              "addColumns",
              "Columns to add to each row, by name. Each holds the fileName, the filePath or the loadTime.")
          .where(
              columns ->
                  Set.of(FILE_NAME, FILE_PATH, LOAD_TIME).containsAll(columns.values())
                      && columns.keySet().stream().noneMatch(String::isBlank),
              "names that are each given \"fileName\", \"filePath\" or \"loadTime\"")
          .orElse(Map.of());

  private AddedColumns() {}

  /** A time in whole seconds, which a column of any precision holds. */
  static String loadTime(Instant started) {
    return started.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static ColumnNames names(Options options) {
    return new ColumnNames(List.copyOf(options.get(KEY).keySet()));
  }

  /** Some columns, and then the added ones. A comparison cannot know an earlier run's time. */
  static Schema after(Schema found, Options options, PlanContext context) {
    List<Column> columns = new ArrayList<>(found.columns());
    options
        .get(KEY)
        .forEach(
            (name, what) -> {
              if (new ColumnNames(columns.stream().map(Column::name).toList()).indexOf(name)
                  != ColumnNames.NONE) {
                throw context.invalid(
                    KEY.name() + "." + name, "there is such a column already; choose another name");
              }
              if (!what.equals(LOAD_TIME)) {
                columns.add(new Column(name, DataType.STRING));
              } else if (!context.compares() || context.mentions(name)) {
                columns.add(new Column(name, DataType.parse("instant(0)")));
              }
            });
    return new Schema(columns, found.key());
  }

  /** Their values in a piece, spelt as by folders. */
  static Map<String, String> values(Options options, FileReadPlan plan, FileReadPlan.Piece piece) {
    Map<String, String> values = new HashMap<>(options.get(KEY));
    values.replaceAll(
        (name, what) ->
            Partitions.escape(
                switch (what) {
                  case LOAD_TIME -> plan.loadTime();
                  case FILE_NAME ->
                      piece.pipe().isEmpty()
                          ? new Path(piece.path()).getName()
                          : piece.pipe().substring(piece.pipe().lastIndexOf('/') + 1);
                  default -> piece.shown();
                }));
    return values;
  }
}
