package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.TableName;
import io.ladle.api.position.PositionTracker;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lets a mirror's rows take unique values from each other, as when two swap them or a key changes.
 * A row that holds a value which another is to get, and that is itself about to be updated or
 * deleted, is first given one that is out of the way. If a foreign key references the value, it
 * cannot move, so a row that is to be deleted gets the key of the new row in place of its own.
 */
record UniqueValues(Link link, StagingLayout layout, StagedRows staged, SurplusRows surplus) {

  void free() throws SQLException {
    for (List<Load.Field> unique : otherKeys()) {
      free(unique);
    }
  }

  /**
   * Stops the run if a foreign key's rule would take a child along with a row that gives up its
   * value, although the source's child stays with that value and so is not written again.
   *
   * @param unchanged for each table that is given only changes, the condition that its row {@code
   *     t} is not among them
   */
  void checkChildren(Map<TableName, String> unchanged) throws SQLException {
    List<List<Load.Field>> uniques = otherKeys();
    if (uniques.isEmpty() || unchanged.isEmpty()) {
      return;
    }
    for (ForeignKey key : ForeignKey.to(link, layout.load().table())) {
      for (List<Load.Field> unique : uniques) {
        Set<String> names = unique.stream().map(Load.Field::name).collect(Collectors.toSet());
        String stays = unchanged.get(key.child());
        if (stays != null
            && key.followsUpdates()
            && names.equals(Set.copyOf(key.parentColumns()))
            && hasChildren(key, unique, stays)) {
          throw new LadleException(
              "cannot load %s: a value of (%s) passes to another row, and the ON UPDATE rule of %s would change rows that the source has not; %s"
                  .formatted(
                      key.parent(),
                      String.join(", ", key.parentColumns()),
                      key.child(),
                      PositionTracker.REFRESH));
        }
      }
    }
  }

  private boolean hasChildren(ForeignKey key, List<Load.Field> unique, String condition)
      throws SQLException {
    StringJoiner match = new StringJoiner(" AND ");
    for (int i = 0; i < key.columns().size(); i++) {
      match.add(
          "t.%s = p.%s"
              .formatted(link.quote(key.columns().get(i)), link.quote(key.parentColumns().get(i))));
    }
    String parents =
        "SELECT %s%s AND %s"
            .formatted(link.sql().each(unique, "t.%s", ", "), holders(unique), staged.hasKey());
    String count =
        "SELECT COUNT(*) FROM (%s) p JOIN %s t ON %s WHERE %s"
            .formatted(parents, link.quote(key.child()), match, condition);
    return link.numbers(count)[0] > 0;
  }

  /** The end of a query for the rows {@code t} whose values another row is to get. */
  private String holders(List<Load.Field> unique) {
    Load load = layout.load();
    return " FROM %s t WHERE EXISTS (SELECT 1 FROM (%s) s WHERE %s AND NOT (%s))"
        .formatted(
            link.quote(load.table()),
            staged.query(),
            link.sql().keysMatch(new Load(load.table(), false, unique, unique)),
            link.sql().keysMatch(load));
  }

  /** The unique keys whose values can pass from one row to another. */
  private List<List<Load.Field>> otherKeys() {
    Load load = layout.load();
    List<List<Load.Field>> others = new ArrayList<>();
    List<String> key = load.key().stream().map(Load.Field::name).toList();
    for (List<String> unique : layout.target().uniqueKeys()) {
      List<Load.Field> fields =
          load.fields().stream().filter(field -> unique.contains(field.name())).toList();
      if (!key.isEmpty() && !unique.containsAll(key) && fields.size() == unique.size()) {
        others.add(fields);
      }
    }
    return others;
  }

  private void free(List<Load.Field> unique) throws SQLException {
    Load load = layout.load();
    LoadSql sql = link.sql();
    String holders = holders(unique);
    if (link.numbers("SELECT COUNT(*)" + holders)[0] == 0) {
      return;
    }
    Set<String> referenced =
        ForeignKey.to(link, load.table()).stream()
            .flatMap(key -> key.parentColumns().stream())
            .collect(Collectors.toSet());
    if (unique.stream().allMatch(field -> referenced.contains(field.name()))) {
      changeKeys(unique);
    }
    for (Load.Field field : unique) {
      Optional<String> aside =
          load.values().contains(field) && !referenced.contains(field.name())
              ? aside(field)
              : Optional.empty();
      if (aside.isPresent()) {
        List<Load.Field> fields = Stream.concat(Stream.of(field), load.key().stream()).toList();
        String query =
            "SELECT %s AS %s, %s%s AND (%s OR %s)"
                .formatted(
                    aside.get(),
                    link.quote(field.name()),
                    sql.each(load.key(), "t.%s", ", "),
                    holders,
                    staged.hasKey(),
                    surplus.isSurplus());
        link.execute(sql.update(new Load(load.table(), false, fields, load.key()), query));
        return;
      }
    }
  }

  private void changeKeys(List<Load.Field> unique) throws SQLException {
    Load load = layout.load();
    LoadSql sql = link.sql();
    List<Load.Field> fields =
        Stream.concat(load.key().stream().filter(field -> !unique.contains(field)), unique.stream())
            .toList();
    Load byUnique = new Load(load.table(), false, fields, unique);
    if (byUnique.values().size() + unique.size() < fields.size()) {
      return;
    }
    // DISTINCT has MySQL gather the rows first, as it must to update a table that it reads.
    String rows =
        ("SELECT DISTINCT %1$s FROM (%2$s) s"
                + " WHERE EXISTS (SELECT 1 FROM (SELECT %3$s FROM %4$s t WHERE %5$s) t WHERE %6$s)"
                + " AND NOT EXISTS (SELECT 1 FROM %4$s t WHERE %7$s)")
            .formatted(
                sql.each(fields, "s.%s", ", "),
                staged.query(),
                sql.each(unique, "t.%s", ", "),
                link.quote(load.table()),
                surplus.isSurplus(),
                sql.keysMatch(byUnique),
                sql.keysMatch(load));
    link.execute(sql.update(byUnique, rows));
  }

  /** A value for the row {@code t} that no other is likely to have, if the column can take one. */
  private Optional<String> aside(Load.Field field) throws SQLException {
    TableName table = layout.load().table();
    String name = link.quote(field.name());
    if (field.column().column().nullable()) {
      return Optional.of("NULLIF(t.%1$s, t.%1$s)".formatted(name));
    }
    if (ForeignKey.from(link, table).stream()
        .anyMatch(key -> key.columns().contains(field.name()))) {
      return Optional.empty();
    }
    DataType type = field.binding().type();
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64, DECIMAL, NUMERIC -> {
        long[] range =
            link.numbers(
                "SELECT FLOOR(MIN(%1$s)), CEIL(MAX(%1$s)) FROM (SELECT %1$s FROM %2$s UNION ALL %3$s) u"
                    .formatted(name, link.quote(table), staged.query(name)));
        yield Optional.of("t.%s + %d".formatted(name, range[1] - range[0] + 1));
      }
      case STRING -> {
        String marked = "CONCAT('~', t." + name + ")";
        int length = field.column().column().precision();
        yield Optional.of(length > 0 ? "SUBSTR(%s, 1, %d)".formatted(marked, length) : marked);
      }
      default -> Optional.empty();
    };
  }
}
