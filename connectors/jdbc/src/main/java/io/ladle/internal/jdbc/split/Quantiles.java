package io.ladle.internal.jdbc.split;

import io.ladle.api.dialect.Table;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Learns how rows are spread along an order, in the cheapest way that the database offers. */
final class Quantiles {
  /** Chance then moves a split's size by about 1.6%. */
  private static final int SAMPLE_PER_TASK = 4000;

  private static final double LARGEST_SAMPLE = 0.25;
  private static final int SHORTEST_STEP = 500;

  private final Probe probe;
  private final Selection selection;
  private final SortKey order;
  private final int tasks;

  Quantiles(Probe probe, SortKey order, int tasks) {
    this.probe = probe;
    this.order = order;
    this.tasks = tasks;
    selection = probe.selection();
  }

  Histogram find() throws SQLException {
    Optional<Histogram> found = Optional.empty();
    if (selection.table().isPresent()) {
      Table table = selection.table().get();
      found = sample(table);
      if (found.isEmpty() && followsIndex()) {
        found = new KeyEstimates(probe, table, order, tasks).find();
        if (found.isEmpty() && order.terms().size() == 1) {
          found = walk(table.estimatedRows());
        }
      }
    }
    return found.isPresent() ? found.get() : scan(selection.from(), "the quantiles of all rows");
  }

  /** Whether the primary key's index gives just these rows in just this order. */
  private boolean followsIndex() {
    return selection.where().isEmpty()
        && order.equals(SortKey.ascending(selection.key()))
        && order.fields().stream().allMatch(field -> !field.nullable() && field.sortsAsItIs());
  }

  /** Sorts a sample, and a larger one if a filter or a stale estimate leaves too few rows in it. */
  private Optional<Histogram> sample(Table table) throws SQLException {
    double wanted = (double) tasks * SAMPLE_PER_TASK;
    double fraction = wanted / Math.max(1, table.estimatedRows());
    while (fraction <= LARGEST_SAMPLE) {
      Optional<String> sample = selection.dialect().splitting().sample(table, fraction);
      if (sample.isEmpty()) {
        break;
      }
      Histogram found = scan(selection.asOf().apply(sample.get()), "the quantiles of a sample");
      if (found.rows() >= wanted / 2) {
        long rows = Math.round(found.rows() / fraction);
        return Optional.of(new Histogram(found.buckets(), rows, found.method()));
      }
      fraction *= wanted / Math.max(1, found.rows());
    }
    return Optional.empty();
  }

  /** Has the server skip along the index, and send only the keys at which it stops. */
  private Optional<Histogram> walk(long estimatedRows) throws SQLException {
    long step = estimatedRows / tasks / Milestones.PER_TASK;
    if (step < SHORTEST_STEP) {
      return Optional.empty();
    }
    Milestones milestones = new Milestones(tasks, step);
    List<String> fromLast = List.of();
    long last = 0;
    while (true) {
      long next = milestones.next();
      String sql =
          selection.points(selection.from(), fromLast, order).page(next - last, OptionalLong.of(1));
      try (PreparedStatement statement = probe.points(sql, order);
          ResultSet result = statement.executeQuery()) {
        if (!result.next()) {
          long rows = (last + next) / 2;
          return milestones.size() < tasks * Milestones.PER_TASK / 2
              ? walk(rows)
              : Optional.of(
                  new Histogram(milestones.buckets(rows), rows, "even steps along the index"));
        }
        SortKey.Point point = Probe.point(result, order);
        milestones.add(point);
        fromLast = List.of(order.from(point));
        last = next;
      }
    }
  }

  private Histogram scan(String source, String method) throws SQLException {
    Milestones milestones = new Milestones(tasks, 1);
    long rows = 0;
    try (PreparedStatement statement =
            probe.points(selection.points(source, List.of(), order).sql(), order);
        ResultSet result = statement.executeQuery()) {
      for (; result.next(); rows++) {
        if (rows == milestones.next()) {
          milestones.add(Probe.point(result, order));
        }
      }
    }
    return new Histogram(milestones.buckets(rows), rows, method);
  }
}
