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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Gives each of a job's many tables its target. */
final class TargetNames {
  /** Stand in while the template is parsed. Their letters show whether the parser folds them. */
  private static final String TABLE = "\uE000Table";

  private static final String SCHEMA = "\uE000Schema";

  private final Link link;
  private final List<TableName> present;

  TargetNames(Link link) throws SQLException {
    this.link = link;
    present = link.dialect().catalog().list(link.connection()).stream().map(Table::name).toList();
  }

  /** The sink's keys for each source table. */
  List<Options> forTables(Map<TableName, Options> templates) throws SQLException {
    String home = link.resolve(new TableName(null, "ladle_runs")).schema();
    Map<TableName, Options> targets = new LinkedHashMap<>();
    Map<TableName, TableName> sources = new HashMap<>();
    for (Map.Entry<TableName, Options> table : templates.entrySet()) {
      TableName source = table.getKey();
      TableName pattern =
          new TableNames(link.dialect())
              .parse(
                  TableReferences.fill(
                      table.getValue().get(JdbcSinkKeys.TABLE),
                      new TableName(SCHEMA, TABLE),
                      name -> name));
      String schema =
          pattern.schema() == null
              ? home
              : name(pattern.schema(), source, present.stream().map(TableName::schema));
      Stream<String> neighbours =
          present.stream()
              .filter(other -> Objects.equals(other.schema(), schema))
              .map(TableName::name);
      TableName target = new TableName(schema, name(pattern.name(), source, neighbours));
      TableName rival = sources.put(target, source);
      if (rival != null) {
        throw TableReferences.collision(rival, source);
      }
      targets.put(target, table.getValue());
    }
    ListMultimap<TableName, String> children = children(targets);

    Map<String, Object> way = WayChoice.forAll(link, targets);
    List<Options> keys = new ArrayList<>();
    for (Map.Entry<TableName, Options> table : targets.entrySet()) {
      TableName target = table.getKey();
      Map<String, Object> own = new HashMap<>(table.getValue().asMap());
      own.put(JdbcSinkKeys.TABLE.name(), new TableNames(link.dialect()).write(target));
      own.put(JdbcSinkKeys.CHILDREN.name(), List.copyOf(children.get(target)));
      own.put(JdbcSinkKeys.NAMESAKE.name(), templates.containsKey(target));
      own.put(JdbcSinkKeys.ONE_OF_MANY.name(), targets.size() > 1);
      own.put(JdbcSinkKeys.SOURCE.name(), String.valueOf(sources.get(target)));
      own.putAll(UserStatements.filledIn(table.getValue(), link, target));
      own.putAll(way);
      own.values().removeIf(List.of()::equals);
      keys.add(Options.of(own));
    }
    return keys;
  }

  /** For each target, the others that reference it. Only some loads need to know. */
  private ListMultimap<TableName, String> children(Map<TableName, Options> targets)
      throws SQLException {
    ListMultimap<TableName, String> children = ArrayListMultimap.create();
    for (Map.Entry<TableName, Options> table : targets.entrySet()) {
      TableName target = table.getKey();
      if (present.contains(target)
          && (JdbcSinkKeys.empties(table.getValue())
              || table.getValue().get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.DIRECT)) {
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
