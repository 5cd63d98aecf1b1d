package io.ladle.api.dialect;

import java.util.List;

/**
 * A table as a load sees it.
 *
 * @param columns its columns, in order
 * @param uniqueKeys the columns of the primary key, and of each unique index that covers whole
 *     columns and all rows
 * @param transactional whether a rollback undoes changes to it
 */
public record Target(
    List<TargetColumn> columns, List<List<String>> uniqueKeys, boolean transactional) {
  public Target {
    columns = List.copyOf(columns);
    uniqueKeys = uniqueKeys.stream().map(List::copyOf).toList();
  }
}
