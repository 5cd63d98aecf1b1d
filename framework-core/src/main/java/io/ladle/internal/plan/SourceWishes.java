package io.ladle.internal.plan;

import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes a sink's wishes back through the transforms, to the source's columns. */
final class SourceWishes {
  private SourceWishes() {}

  /** A column that a transform works on keeps its type, so that its hash, say, stays the same. */
  static TypeWishes of(TypeWishes ofSink, Schema read, TransformChain chain) {
    ColumnNames spared = new ColumnNames(ofSink.except());
    List<String> except = new ArrayList<>();
    Map<String, String> delivered = new HashMap<>();
    for (Column column : read.columns()) {
      Optional<String> name = chain.lineage().untouched(column.name());
      if (name.isEmpty() || spared.indexOf(name.get()) != ColumnNames.NONE) {
        except.add(column.name());
      } else {
        delivered.put(column.name(), name.get());
      }
    }
    return ofSink
        .withExcept(except)
        .withFormer(bySource(delivered, ofSink.former()))
        .withFixed(bySource(delivered, ofSink.fixed()));
  }

  /** Of a name that is given twice, the last counts. */
  private static List<Column> bySource(Map<String, String> delivered, List<Column> given) {
    Map<String, Column> byName = new HashMap<>();
    given.forEach(column -> byName.put(column.name(), column));
    List<Column> stored = List.copyOf(byName.values());
    ColumnNames names = new ColumnNames(stored.stream().map(Column::name).toList());
    List<Column> columns = new ArrayList<>();
    delivered.forEach(
        (source, name) -> {
          int index = names.indexOf(name);
          if (index != ColumnNames.NONE) {
            columns.add(stored.get(index).withName(source));
          }
        });
    return columns;
  }
}
