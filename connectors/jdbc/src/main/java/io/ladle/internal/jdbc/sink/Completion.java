package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableDefinition.Reference;
import io.ladle.api.dialect.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What {@code "create": "full"} gives a table beyond its columns and primary key.
 *
 * @param steps all but the foreign keys, in order
 * @param references its foreign keys, whose parents and their columns have the source's names
 * @param source the source's table
 * @param names the target's name for each source column whose values it gets
 */
record Completion(
    List<Step> steps, List<Reference> references, String source, Map<String, String> names) {

  static final Completion NONE = new Completion(List.of(), List.of(), "", Map.of());
  static final String COMMENT = "comment";

  /**
   * Makes one part of a table.
   *
   * @param id is among a definition's {@link #ids} if the table has that part
   * @param what the part, in a few words for the user
   * @param ways statements of which the first that works is taken
   */
  record Step(String id, String what, List<String> ways) {}

  /** The parts that a table has. */
  static Set<String> ids(TableDefinition table) {
    Set<String> ids = new HashSet<>();
    table.columns().stream()
        .filter(column -> !column.isPlain())
        .forEach(column -> ids.add(ofColumn(column.column())));
    table.columns().stream()
        .filter(column -> !column.comment().isEmpty())
        .forEach(column -> ids.add(ofComment(column.column())));
    table.indexes().forEach(index -> ids.add(id(index)));
    table.checks().forEach(check -> ids.add(ofCheck(check.name())));
    table.references().forEach(key -> ids.add(ofReference(key.columns(), key.parent())));
    if (!table.comment().isEmpty()) {
      ids.add(COMMENT);
    }
    return ids;
  }

  static String id(Index index) {
    return (index.unique() ? "unique " : "index ")
        + (index.parts().isEmpty() ? index.name() : index.columns());
  }

  static String ofColumn(String name) {
    return "column " + name;
  }

  static String ofComment(String column) {
    return "comment " + column;
  }

  static String ofCheck(String name) {
    return "check " + name;
  }

  static String ofReference(List<String> columns, TableName parent) {
    return "reference " + columns + parent;
  }

  static String describe(Reference key) {
    return "the foreign key \"" + key.name() + "\"";
  }

  /** The warning for a part that the target does not get. */
  static String omission(String what, String why) {
    return "Not carried over: " + what + (why.isEmpty() ? "" : " (" + why + ")") + ".";
  }

  boolean isEmpty() {
    return steps.isEmpty() && references.isEmpty();
  }

  /** As the plan says it. */
  Optional<String> fact() {
    return Stream.concat(
            steps.stream().map(Step::what), references.stream().map(Completion::describe))
        .reduce((some, next) -> some + ", " + next);
  }
}
