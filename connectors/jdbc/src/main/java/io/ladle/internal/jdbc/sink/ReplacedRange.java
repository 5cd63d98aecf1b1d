package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The rows of a table that an overwrite replaces, where those are not all.
 *
 * @param condition the job's SQL, in parentheses
 */
record ReplacedRange(Link link, TableName table, String condition) {

  static final String STRAY =
      "it does not match the \"where\" of \"replace\", so the next run would not replace it";

  private static final int PAGE = 10_000;

  static Optional<ReplacedRange> of(Link link, TableName table, Options options) {
    return JdbcSinkKeys.range(options).map(condition -> new ReplacedRange(link, table, condition));
  }

  /** Holds where the condition is false or NULL. */
  String outside() {
    return "CASE WHEN " + condition + " THEN 1 ELSE 0 END = 0";
  }

  /** Has the server read the condition as it will read it of the staged rows. */
  void check(Load load, PlanContext context) throws SQLException {
    try {
      link.numbers(
          "SELECT 1 FROM (SELECT %s FROM %s) %s WHERE %s AND 1 = 0"
              .formatted(
                  link.sql().names(load.fields()),
                  link.quote(table),
                  link.quote(table.name()),
                  condition));
    } catch (SQLException e) {
      if (!link.dialect().connector().isUnknownName(e)) {
        throw e;
      }
      throw context.invalid(
          JdbcSinkKeys.REPLACE.name(),
          "%s\nThe condition may use the columns that the input fills: %s"
              .formatted(
                  e.getMessage(),
                  ColumnMatches.listed(
                      load.fields().stream().map(Load.Field::name).toList(), ", ")));
    }
  }

  /** The first of some staged rows that lie outside it, in the input's order. */
  List<KeyCollisions.Row> strays(Staging staging, String among) throws SQLException {
    String query =
        "SELECT %1$s FROM %2$s %3$s WHERE (%4$s) AND %5$s ORDER BY %1$s"
            .formatted(
                link.quote(List.of(staging.attempt(), staging.position())),
                link.quote(staging.load().table()),
                link.quote(table.name()),
                among,
                outside());
    List<KeyCollisions.Row> found = new ArrayList<>();
    try (Statement statement = link.connection().createStatement()) {
      statement.setMaxRows(PAGE);
      statement.setEscapeProcessing(false);
      try (ResultSet rows = statement.executeQuery(query)) {
        while (rows.next()) {
          found.add(new KeyCollisions.Row(rows.getLong(1), rows.getLong(2)));
        }
      }
    }
    return found;
  }

  /**
   * Stops the load if deleting a parent's rows would change rows of this table that are to stay.
   *
   * @param deleted the end of a query for those parents: a WHERE clause, or nothing for all
   */
  void refuseCascade(ForeignKey key, String deleted) throws SQLException {
    String match =
        IntStream.range(0, key.columns().size())
            .mapToObj(
                i ->
                    "c.%s = p.%s"
                        .formatted(
                            link.quote(key.columns().get(i)),
                            link.quote(key.parentColumns().get(i))))
            .collect(Collectors.joining(" AND "));
    String query =
        "SELECT COUNT(*) FROM (SELECT %s FROM %s WHERE %s) c JOIN (SELECT %s FROM %s%s) p ON %s"
            .formatted(
                link.quote(key.columns()),
                link.quote(table),
                outside(),
                link.quote(key.parentColumns()),
                link.quote(key.parent()),
                deleted,
                match);
    if (link.numbers(query)[0] > 0) {
      throw new LadleException(
          "cannot load %s: deleting its rows would change rows of %s that \"replace\" leaves out, through a foreign key's ON DELETE rule; widen the condition, or use the mode mirror"
              .formatted(key.parent(), table));
    }
  }
}
