package io.ladle.api.table;

import io.ladle.api.connector.Context;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A sink that fills in {@code ${table}} and {@code ${schema}} itself, so that a name stays a name.
 */
public interface TableSink {
  /** The keys for each of a job's tables, in their order. */
  List<Options> forTables(Options template, List<TableName> tables, Context context)
      throws IOException;

  /** The same for tables that each have a template of their own, from {@code tables.each}. */
  default List<Options> forEachTable(Map<TableName, Options> templates, Context context)
      throws IOException {
    Map<Options, List<TableName>> alike = new LinkedHashMap<>();
    templates.forEach(
        (table, template) ->
            alike.computeIfAbsent(template, first -> new ArrayList<>()).add(table));
    Map<TableName, Options> filled = new LinkedHashMap<>(templates);
    for (Map.Entry<Options, List<TableName>> group : alike.entrySet()) {
      Iterator<Options> keys = forTables(group.getKey(), group.getValue(), context).iterator();
      group.getValue().forEach(table -> filled.put(table, keys.next()));
    }
    return List.copyOf(filled.values());
  }

  /** Whether a table may have a value of its own for a key. None may for a secret key. */
  default boolean variesByTable(String key) {
    return true;
  }
}
