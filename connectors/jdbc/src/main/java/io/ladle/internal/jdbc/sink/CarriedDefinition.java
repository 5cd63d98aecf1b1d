package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Maps;
import io.ladle.api.dialect.Definitions.Declared;
import io.ladle.api.dialect.SourceDefinition;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Attributes;
import io.ladle.api.dialect.TableDefinition.Check;
import io.ladle.api.dialect.TableDefinition.Default;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableDefinition.Part;
import io.ladle.api.dialect.TableDefinition.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The parts of a source's definition in its target's terms: with the target's names, and with no
 * SQL that is in another dialect or is about a column which the job changes.
 */
final class CarriedDefinition {

  private final SourceDefinition source;
  private final boolean sameDialect;
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, String> unconcealed;

  /**
   * Matches the two tables.
   *
   * @param columns the target's column for each of the input's
   */
  CarriedDefinition(SourceDefinition source, String dialect, Map<String, Declared> columns) {
    this.source = source;
    sameDialect = source.table().dialect().equals(dialect);
    source
        .names()
        .forEach(
            (own, input) ->
                Optional.ofNullable(columns.get(input))
                    .ifPresent(target -> names.put(own, target.column().name())));
    unconcealed = Maps.filterKeys(names, own -> !source.concealed().contains(own));
  }

  /** The target's name for each source column whose very values it gets. */
  Map<String, String> names() {
    return Map.copyOf(unconcealed);
  }

  /** Nothing if the target lacks the column. */
  Optional<Attributes> of(Attributes column) {
    Default byDefault = column.byDefault();
    return Optional.ofNullable(names.get(column.column()))
        .map(
            name ->
                new Attributes(
                    name,
                    byDefault == null
                        ? null
                        : new Default(byDefault.meaning(), byDefault.value(), sql(byDefault)),
                    column.identity(),
                    column.onUpdate(),
                    column.comment(),
                    ""));
  }

  /** Whether a column's default and counter still mean what they did. */
  boolean keepsValues(String column) {
    return unconcealed.containsKey(column);
  }

  boolean sameDialect() {
    return sameDialect;
  }

  /** With neither parts nor SQL if it cannot be had. */
  Index of(Index index) {
    Map<String, String> usable = index.unique() ? unconcealed : names;
    List<Part> parts =
        usable.keySet().containsAll(index.columns())
            ? index.parts().stream()
                .map(part -> new Part(usable.getOrDefault(part.column(), ""), part.descending()))
                .toList()
            : List.of();
    return new Index(index.name(), index.unique(), index.constraint(), parts, sql(index.sql()));
  }

  Optional<Check> of(Check check) {
    return Optional.of(new Check(check.name(), sql(check.sql())))
        .filter(carried -> !carried.sql().isEmpty());
  }

  /** Its parent keeps the source's names. */
  Optional<Reference> of(Reference key) {
    if (!unconcealed.keySet().containsAll(key.columns())) {
      return Optional.empty();
    }
    return Optional.of(
        new Reference(
            key.name(),
            key.columns().stream().map(column -> unconcealed.getOrDefault(column, "")).toList(),
            key.parent(),
            key.parentColumns(),
            key.actions(),
            sameDialect ? key.sql() : key.actions(),
            key.validated()));
  }

  private String sql(Default byDefault) {
    return byDefault.meaning() != TableDefinition.Meaning.UNKNOWN && sameDialect
        ? byDefault.sql()
        : sql(byDefault.sql());
  }

  private String sql(String own) {
    boolean intact =
        source.read().stream()
            .filter(column -> !column.equals(unconcealed.get(column)))
            .noneMatch(column -> mentions(own, column));
    return sameDialect && intact ? own : "";
  }

  /** A quote within a name is doubled in SQL, so such a name is taken to be there. */
  private static boolean mentions(String sql, String column) {
    return column.matches("(?s).*[\"`].*")
        || Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)").matcher(sql).find();
  }
}
