package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.mirror.Extent;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Which of its target's rows a mirror may delete.
 *
 * @param changesOnly whether only those whose keys the input marks as gone
 * @param condition what else must hold of them, as the target's SQL, or empty
 * @param guarded whether it must stop rather than delete any, as it cannot tell which rows lie
 *     outside the source's filter
 * @param source under which its {@link WrittenColumns} are remembered, or empty if they are not
 */
record MirrorScope(boolean changesOnly, String condition, boolean guarded, String source) {

  /**
   * The scope for a job.
   *
   * @param table the target, if it exists
   * @param replaced the job's own condition, which is empty for all rows, if it gives one
   */
  static MirrorScope of(
      Link link,
      Optional<Table> table,
      Schema rows,
      Extent input,
      Optional<String> replaced,
      String source)
      throws SQLException {
    if (replaced.isPresent() || !input.filtered() || table.isEmpty()) {
      return new MirrorScope(input.changesOnly(), replaced.orElse(""), false, source);
    }
    Optional<String> filter =
        input
            .condition()
            .filter(
                condition ->
                    condition.dialect().equals(link.dialect().name()) || condition.isPortable(rows))
            .map(Extent.Where::sql);
    return filter.isPresent() && understands(link, table.get(), filter.get())
        ? new MirrorScope(input.changesOnly(), filter.get(), false, source)
        : new MirrorScope(input.changesOnly(), "", true, source);
  }

  private static boolean understands(Link link, Table table, String filter) throws SQLException {
    try {
      link.numbers(
          "SELECT 1 FROM %s t WHERE %s AND 1 = 0".formatted(link.quote(table.name()), filter));
      return true;
    } catch (SQLException e) {
      if (!link.recover()) {
        throw e;
      }
      return false;
    }
  }

  /** A plan's key as its input spells it, or none if that cannot be told. */
  static List<String> keyOfInput(LoadPlan plan) {
    try {
      List<String> key =
          ColumnNames.match(plan.input().names(), plan.key()).keySet().stream().toList();
      return key.size() == plan.key().size() ? key : List.of();
    } catch (IllegalArgumentException ambiguous) {
      return List.of();
    }
  }

  /** A condition that holds of the rows in scope. */
  String sql() {
    return condition.isEmpty() ? "1 = 1" : condition;
  }

  /** Throws if the run would delete rows that it may not. */
  void guard(TableName table, long surplus) {
    if (guarded && surplus > 0) {
      throw new LadleException(
          ("cannot load %s: it has rows that the job does not read, and the job's filter cannot be applied to it to tell whether they lie outside."
                  + " Set the sink's \"replace\" to \"all\" to delete them, or to {\"where\": \"SQL\"} to delete those that match")
              .formatted(table));
    }
  }

  /** As the plan says it. */
  String fact() {
    String rows = changesOnly ? "rows whose keys are gone" : "rows that the input lacks";
    if (guarded) {
      return "none: the run stops at "
          + rows
          + ", which may lie outside the filter; see \"replace\"";
    }
    return rows + (condition.isEmpty() ? "" : ", where " + condition.replace("\n", ""));
  }
}
