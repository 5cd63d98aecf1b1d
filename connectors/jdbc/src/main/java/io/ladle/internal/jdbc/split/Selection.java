package io.ladle.internal.jdbc.split;

import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows and columns that a job reads, and the SQL for any part of them.
 *
 * @param dialect the database's dialect
 * @param table the table or view, or nothing for a query
 * @param from what follows {@code FROM} to read it all, as of the snapshot if there is one
 * @param asOf turns a part or a sample of the table into one as of the snapshot
 * @param where the job's filter, as a condition that can stand beside others
 * @param fields every column that can be read
 * @param selected the columns that the job reads
 */
public record Selection(
    Dialect dialect,
    Optional<Table> table,
    String from,
    UnaryOperator<String> asOf,
    Optional<String> where,
    List<SqlField> fields,
    List<SqlField> selected) {

  /** The primary key's columns, or none if there is no key or the database cannot order it. */
  List<SqlField> key() {
    List<String> names = table.map(Table::primaryKey).orElse(List.of());
    List<SqlField> key =
        names.stream()
            .flatMap(name -> fields.stream().filter(field -> field.name().equals(name)))
            .filter(SqlField::isOrdered)
            .toList();
    return key.size() == names.size() ? key : List.of();
  }

  /** A guess at the number of rows that pass the filter, or -1 for none. */
  long estimatedRows() {
    return where.isPresent() ? -1 : table.map(Table::estimatedRows).orElse(-1L);
  }

  /** These rows, as far as they also meet a condition. */
  public Selection and(String condition) {
    return new Selection(
        dialect,
        table,
        from,
        asOf,
        Optional.of(where.map(own -> own + " AND ").orElse("") + "(" + condition + ")"),
        fields,
        selected);
  }

  /** These rows, with other columns. */
  public Selection selecting(List<SqlField> columns) {
    return new Selection(dialect, table, from, asOf, where, fields, columns);
  }

  /** The SQL for the job's columns of all these rows, in an order. */
  public String sql(SortKey order) {
    return rows(from, List.of(), order.orderBy()).sql();
  }

  /** A query for the job's columns. */
  Query rows(String source, List<String> conditions, List<String> orderBy) {
    List<String> values =
        selected.stream().map(field -> field.mapping().select().apply(field.quoted())).toList();
    return new Query(this, values, source, conditions, orderBy);
  }

  /** A query for the values that make points in an order, in that order. */
  Query points(String source, List<String> conditions, SortKey order) {
    List<String> values =
        order.fields().stream()
            .map(field -> field.ordering().select().apply(field.quoted()))
            .toList();
    return new Query(this, values, source, conditions, order.orderBy());
  }

  /**
   * A query for some columns of the one row that follows so many others in their order. None of
   * them may be NULL.
   */
  public String nth(List<SqlField> order, boolean descending, long skipped) {
    return new Query(
            this,
            order.stream().map(field -> field.mapping().select().apply(field.quoted())).toList(),
            from,
            List.of(),
            order.stream()
                .map(field -> field.isOrdered() ? field.key() : field.quoted())
                .map(key -> descending ? key + " DESC" : key)
                .toList())
        .page(skipped, OptionalLong.of(1));
  }

  /** A query for aggregates over all the rows that pass the filter. */
  public String aggregate(String... values) {
    return new Query(this, List.of(values), from, List.of(), List.of()).sql();
  }

  /** Labels that no column has, since {@code ORDER BY} would take a label for the column. */
  private List<String> labels(int count) {
    String prefix = "ladle_";
    while (isTaken(prefix)) {
      prefix += "_";
    }
    String free = prefix;
    return IntStream.rangeClosed(1, count).mapToObj(i -> dialect.syntax().quote(free + i)).toList();
  }

  private boolean isTaken(String prefix) {
    return fields.stream()
        .anyMatch(field -> field.name().toLowerCase(Locale.ROOT).startsWith(prefix));
  }

  /** One {@code SELECT}, to which the job's filter is added. */
  record Query(
      Selection selection,
      List<String> values,
      String source,
      List<String> conditions,
      List<String> orderBy) {

    String sql() {
      return sql(orderBy.isEmpty() ? values : labelled(selection.labels(values.size())));
    }

    private String sql(List<String> items) {
      List<String> all = Stream.concat(selection.where().stream(), conditions.stream()).toList();
      return "SELECT "
          + String.join(", ", items)
          + " FROM "
          + source
          + (all.isEmpty() ? "" : " WHERE " + String.join(" AND ", all))
          + (orderBy.isEmpty() ? "" : " ORDER BY " + String.join(", ", orderBy));
    }

    String page(long offset, OptionalLong limit) {
      List<String> labels = selection.labels(values.size());
      return selection.dialect().paging().page(sql(labelled(labels)), labels, offset, limit);
    }

    private List<String> labelled(List<String> labels) {
      List<String> items = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        items.add(values.get(i) + " AS " + labels.get(i));
      }
      return items;
    }
  }
}
