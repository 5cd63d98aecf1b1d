package io.ladle.api.dialect;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A source table's definition, and what the job makes of its columns.
 *
 * @param read the columns that the source gives
 * @param names for each of those that reaches the sink, its name there
 * @param concealed those of which only a stand-in reaches it, such as a hash
 */
public record SourceDefinition(
    TableDefinition table, List<String> read, Map<String, String> names, Set<String> concealed) {

  public SourceDefinition {
    read = List.copyOf(read);
    names = Map.copyOf(names);
    concealed = Set.copyOf(concealed);
  }
}
