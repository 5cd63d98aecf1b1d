package io.ladle.internal.jdbc.split;

import io.ladle.api.connector.Split;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Splits by row number, under an order in which only identical rows tie. */
final class PagedSplits {
  private final Selection selection;
  private final SortKey order;

  PagedSplits(Selection selection, SortKey order) {
    this.selection = selection;
    this.order = order.then(selection.key());
  }

  /** The columns that the order needs and the database cannot order. */
  List<String> unordered() {
    return tieBreakers().stream().filter(field -> !field.isOrdered()).map(SqlField::name).toList();
  }

  private List<SqlField> tieBreakers() {
    return selection.key().isEmpty() ? selection.selected() : List.of();
  }

  /** The order, in words. */
  String order() {
    if (tieBreakers().isEmpty()) {
      return order.toString();
    }
    return (order.isEmpty() ? "" : order + ", then ") + "every column bytewise";
  }

  List<Split<SplitQueries>> splits(Connection connection, int tasks) throws SQLException {
    Set<String> orderBy = new LinkedHashSet<>(order.orderBy());
    tieBreakers().forEach(field -> orderBy.add(field.ordering().bytewise().apply(field.quoted())));
    Selection.Query query = selection.rows(selection.from(), List.of(), List.copyOf(orderBy));
    long rows = count(connection);
    long pages = Math.max(1, Math.min(tasks, rows));
    List<Split<SplitQueries>> splits = new ArrayList<>();
    long offset = 0;
    for (int page = 0; page < pages; page++) {
      long size = rows / pages + (page < rows % pages ? 1 : 0);
      OptionalLong limit = page == pages - 1 ? OptionalLong.empty() : OptionalLong.of(size);
      splits.add(SplitQueries.page(query.page(offset, limit), size));
      offset += size;
    }
    return splits;
  }

  private long count(Connection connection) throws SQLException {
    try (PreparedStatement statement =
            new Probe(connection, selection).numbers(selection.aggregate("COUNT(*)"));
        ResultSet result = statement.executeQuery()) {
      result.next();
      return result.getLong(1);
    }
  }
}
