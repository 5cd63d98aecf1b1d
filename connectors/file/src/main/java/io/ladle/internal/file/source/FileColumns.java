package io.ladle.internal.file.source;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.api.option.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Decides the columns of a file source, from its first file and the job's keys. */
final class FileColumns {

  /** In {@code types}, the columns that it does not name. */
  static final String REST = "*";

  private final Options options;
  private final PlanContext context;

  FileColumns(Options options, PlanContext context) {
    this.options = options;
    this.context = context;
  }

  /** A file's own columns, and then those that only its folders name. */
  Schema withPartitions(Schema own, Collection<String> partitions) {
    List<Column> columns = new ArrayList<>(own.columns());
    for (Column column : ColumnNames.resolve(List.copyOf(partitions), context.expected())) {
      if (new ColumnNames(own.names()).indexOf(column.name()) == ColumnNames.NONE) {
        columns.add(column);
      }
    }
    return new Schema(columns, own.key());
  }

  /** The columns that the job chooses, with the types that it gives them. */
  Schema choose(Schema found) {

    List<Column> typed = new ArrayList<>(found.columns());
    typed.replaceAll(
        column ->
            TypeOverrides.rule(options, column.type().kind())
                .map(type -> retyped(column, type, TypeOverrides.RULES.name()))
                .orElse(column));
    options
        .get(FileSourceKeys.TYPES)
        .forEach(
            (name, type) -> {
              String key = FileSourceKeys.TYPES.name() + "." + name;
              if (!type.equals(TypeOverrides.INFER)) {
                int index = find(found, name, key);
                typed.set(index, retyped(found.column(index), DataType.parse(type), key));
              } else if (!name.equals(REST)) {
                find(found, name, key);
              }
            });
    List<Column> chosen = new ArrayList<>();
    for (String name : options.find(ReadKeys.COLUMNS).orElse(found.names())) {
      Column column = typed.get(find(found, name, ReadKeys.COLUMNS.name()));
      if (options.has(ReadKeys.COLUMNS) && chosen.contains(column)) {
        throw context.invalid(
            ReadKeys.COLUMNS.name(), "\"" + name + "\" is listed twice; remove one");
      }
      chosen.add(column);
    }
    boolean keyed = chosen.stream().map(Column::name).toList().containsAll(found.key());
    return new Schema(chosen, keyed ? found.key() : List.of());
  }

  private Column retyped(Column column, DataType type, String key) {
    if (!BatchConverter.canConvert(column.type(), type)) {
      throw context.invalid(
          key, "a column of type " + column.type() + " cannot become " + type + "; try \"string\"");
    }
    return new Column(column.name(), type, column.nullable(), null);
  }

  private int find(Schema found, String name, String key) {
    Optional<String> column;
    try {
      column = ColumnNames.find(name, found.names());
    } catch (IllegalArgumentException e) {
      throw context.invalid(key, String.valueOf(e.getMessage()));
    }
    if (column.isEmpty()) {
      String advice = Suggestions.advice(name, found.names(), "columns");
      throw context.invalid(key, "the files have no column \"" + name + "\"; " + advice);
    }
    return found.names().indexOf(column.get());
  }
}
