package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.PlainNames;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Picks a load's key, and refuses one that cannot serve its mode. */
record KeyChoice(Link link, Options options, PlanContext context, LoadMode mode) {
  /** The columns by which rows are matched in a table that exists, or none. */
  List<String> of(Table table, Target target) throws SQLException {
    if (!mode.isKeyed()) {
      return List.of();
    }
    List<String> key =
        given(target.columns().stream().map(TargetColumn::name).toList(), table.primaryKey());
    boolean unique =
        Stream.concat(Stream.of(table.primaryKey()), target.uniqueKeys().stream())
            .anyMatch(columns -> Set.copyOf(columns).equals(Set.copyOf(key)));
    if (mode == LoadMode.MIRROR && !key.isEmpty() && !unique) {
      throw context.invalid(
          JdbcSinkKeys.KEY.name(),
          "mirror needs a primary key or unique index on just %s; add one to %s, or remove this"
              .formatted(ColumnMatches.listed(key, ", "), table.name()));
    }
    if (mode != LoadMode.UPSERT || !options.get(JdbcSinkKeys.UNIQUE_KEY)) {
      return key;
    }
    String unindexed =
        "set \"uniqueKey\": false to update every row with equal values in those columns";
    Optional<String> obstacle = link.loading().obstacleToUpsert(link.connection(), table, key);
    if (obstacle.isPresent()) {
      throw context.invalid(
          JdbcSinkKeys.KEY.name(),
          "upsert cannot match by %s, since %s; name another key, or %s"
              .formatted(ColumnMatches.listed(key, ", "), obstacle.get(), unindexed));
    }
    if (!unique) {
      throw context.invalid(
          JdbcSinkKeys.KEY.name(),
          "upsert needs a primary key or unique index on just %s; add one to %s, name another key, or %s"
              .formatted(ColumnMatches.listed(key, ", "), table.name(), unindexed));
    }
    return key;
  }

  /** A key may name a new table's columns as the table will. */
  private List<String> unplain(List<String> names, List<String> columns) {
    List<String> plain = options.get(JdbcSinkKeys.PLAIN_NAMES) ? PlainNames.of(columns) : columns;
    return names.stream()
        .map(name -> plain.contains(name) ? columns.get(plain.indexOf(name)) : name)
        .toList();
  }

  /** The columns that the job names, or else a primary key. */
  List<String> given(List<String> columns, List<String> primaryKey) {
    List<String> key;
    try {
      key =
          options
              .find(JdbcSinkKeys.KEY)
              .map(given -> ColumnMatches.match(unplain(given, columns), columns))
              .orElse(primaryKey);
    } catch (IllegalArgumentException e) {
      throw context.invalid(JdbcSinkKeys.KEY.name(), String.valueOf(e.getMessage()));
    }
    if (key.isEmpty() && mode.isKeyed() && mode != LoadMode.MIRROR) {
      throw context.invalid(
          JdbcSinkKeys.KEY.name(),
          "%s matches rows by a key, and there is no primary key; name the key's columns here"
              .formatted(Option.spelling(mode)));
    }
    return key;
  }
}
