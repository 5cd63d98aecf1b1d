package io.ladle.internal.jdbc.sink;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ladle.api.InvalidJobException;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.api.table.TableReferences;
import io.ladle.internal.jdbc.TableNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each of a job's many tables its target. */
final class TargetNames {
  /** Stand in while the template is parsed. Their letters show whether the parser folds them. */
  private static final String TABLE = "\uE000Table";

  private static final String SCHEMA = "\uE000Schema";

  private final Link link;
  private final Options template;
  private final TableName pattern;
  private final List<TableName> present;

  TargetNames(Link link, Options template) throws SQLException {
    this.link = link;
    this.template = template;
    pattern =
        new TableNames(link.dialect())
            .parse(
                TableReferences.fill(
                    template.get(JdbcSinkKeys.TABLE), new TableName(SCHEMA, TABLE), name -> name));
    present = link.dialect().catalog().list(link.connection()).stream().map(Table::name).toList();
  }

  /** The sink's keys for each source table. */
  List<Options> forTables(List<TableName> sources) throws SQLException {
    String home = link.resolve(new TableName(null, "ladle_runs")).schema();
    List<TableName> targets = new ArrayList<>();
    for (TableName source : sources) {
      String schema =
          pattern.schema() == null
              ? home
              : name(pattern.schema(), source, present.stream().map(TableName::schema));
      Stream<String> neighbours =
          present.stream()
              .filter(table -> Objects.equals(table.schema(), schema))
              .map(TableName::name);
      targets.add(new TableName(schema, name(pattern.name(), source, neighbours)));
    }
    ListMultimap<TableName, String> children = children(targets);
    Set<TableName> read = new HashSet<>(sources);
    Map<String, Object> way = WayChoice.forAll(link, template, targets);
    List<Options> keys = new ArrayList<>();
    for (TableName target : targets) {
      Map<String, Object> own = new HashMap<>(template.asMap());
      own.put(JdbcSinkKeys.TABLE.name(), new TableNames(link.dialect()).write(target));
      own.put(JdbcSinkKeys.CHILDREN.name(), List.copyOf(children.get(target)));
      own.put(JdbcSinkKeys.NAMESAKE.name(), read.contains(target));
      own.put(JdbcSinkKeys.ONE_OF_MANY.name(), targets.size() > 1);
      own.putAll(way);
      own.values().removeIf(List.of()::equals);
      keys.add(Options.of(own));
    }
    return keys;
  }

  /** For each target, the others that reference it. Only some loads need to know. */
  private ListMultimap<TableName, String> children(List<TableName> targets) throws SQLException {
    ListMultimap<TableName, String> children = ArrayListMultimap.create();
    if (template.get(JdbcSinkKeys.MODE) == LoadMode.OVERWRITE
        || template.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.DIRECT) {
      for (TableName target : targets.stream().filter(present::contains).toList()) {
        ForeignKey.from(link, target).stream()
            .filter(key -> !key.isLoop())
            .forEach(key -> children.put(key.parent(), target.toString()));
      }
    }
    return children;
  }

  /**
   * One part of a target's name: one that exists in any letter case, or else a new one in the case
   * that the part's quotes, or their lack, would give it in SQL.
   */
  private String name(String part, TableName source, Stream<String> existing) {
    String restored =
        part.replaceAll("(?i)" + TABLE, "\\${table}").replaceAll("(?i)" + SCHEMA, "\\${schema}");
    if (restored.equals(part)) {
      return part;
    }
    String exact = TableReferences.fill(restored, source, name -> name);
    boolean folds = !part.contains(TABLE) && !part.contains(SCHEMA);
    String natural = folds ? link.dialect().syntax().fold(exact) : exact;
    List<String> alike = existing.filter(exact::equalsIgnoreCase).distinct().sorted().toList();
    if (alike.contains(exact) || alike.size() == 1) {
      return alike.contains(exact) ? exact : alike.get(0);
    }
    if (alike.size() > 1 && !alike.contains(natural)) {
      throw new InvalidJobException(
          "$.sink.table",
          "%s could go to %s; load it in a job of its own"
              .formatted(source, ColumnMatches.listed(alike, " or ")));
    }
    return natural;
  }
}
