package io.ladle.internal.file.source;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.format.Untyped;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Has a format infer the types that neither the job nor its target gives. */
final class InferredColumns {
  /**
   * The kinds that stand in for others, in a database that lacks those. A table that was made for
   * an inferred column must take the next file's values too.
   */
  private static final Map<Kind, Kind> STAND_INS =
      Map.of(Kind.TIMESTAMP, Kind.INSTANT, Kind.INT8, Kind.BOOLEAN);

  private InferredColumns() {}

  static boolean areWanted(Options options) {
    return options.get(FileSourceKeys.TYPES).containsValue(TypeOverrides.INFER);
  }

  /**
   * The job's columns with their inferred types.
   *
   * @param own those of them that are in the files, and not only in their folders' names
   * @param unread those that the job leaves out
   * @param facts takes the keys that give the same columns with no inference
   */
  static Schema infer(
      Format format,
      Map<String, InputFile> files,
      Schema all,
      Schema own,
      Set<String> unread,
      Options options,
      PlanContext context,
      Map<String, String> facts)
      throws IOException {
    Map<String, String> types = options.get(FileSourceKeys.TYPES);
    boolean rest = TypeOverrides.INFER.equals(types.get(FileColumns.REST));
    List<Column> expected = context.expected();
    ColumnNames known = new ColumnNames(expected.stream().map(Column::name).toList());
    Map<String, String> plain =
        PlainNames.match(own.names(), expected.stream().map(Column::name).toList())
            .orElse(Map.of());
    Set<String> open = new HashSet<>();
    Set<String> shown = new HashSet<>();
    own.names().stream()
        .filter(name -> rest && known.indexOf(name) == ColumnNames.NONE && !plain.containsKey(name))
        .forEach(open::add);
    Map<String, Kind> standing = new HashMap<>();
    for (Column column : own.columns()) {
      if (rest && STAND_INS.containsKey(column.type().kind())) {
        standing.put(column.name(), STAND_INS.get(column.type().kind()));
        open.add(column.name());
      }
    }
    types.forEach(
        (name, type) ->
            ColumnNames.find(name, all.names())
                .ifPresent(
                    column -> {
                      open.remove(column);
                      standing.remove(column);
                      (type.equals(TypeOverrides.INFER) ? open : shown).add(column);
                    }));
    open.removeAll(unread);
    if (open.isEmpty()) {
      return all;
    }
    boolean takesMore = rest && !options.has(ReadKeys.COLUMNS);
    long maxValueSize = options.get(FileSourceKeys.MAX_VALUE_SIZE);
    Schema found =
        format.infer(new Untyped(files, own, open, takesMore, options, maxValueSize, context));

    List<Column> columns = new ArrayList<>(all.columns());
    ColumnNames names = new ColumnNames(all.names());
    int next = own.size();
    for (Column column : found.columns()) {
      int index = names.indexOf(column.name());
      Kind kind = column.type().kind();
      int target = known.indexOf(column.name());
      if (index == ColumnNames.NONE) {
        columns.add(next++, target == ColumnNames.NONE ? column : expected.get(target));
        shown.add(column.name());
      } else if (open.contains(column.name())
          && standing.getOrDefault(column.name(), kind) == kind) {
        columns.set(index, column);
        shown.add(column.name());
      }
    }
    if (shown.isEmpty()) {
      return all;
    }
    facts.put(
        FileSourceKeys.TYPES.name(),
        columns.stream()
            .filter(column -> shown.contains(column.name()))
            .map(column -> quoted(column.name()) + ": " + quoted(column.type().toString()))
            .collect(Collectors.joining(", ", "{", "}")));
    if (columns.size() > all.size()) {
      facts.put(
          ReadKeys.COLUMNS.name(),
          columns.stream()
              .map(column -> quoted(column.name()))
              .collect(Collectors.joining(", ", "[", "]")));
    }
    return new Schema(columns, all.key());
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
