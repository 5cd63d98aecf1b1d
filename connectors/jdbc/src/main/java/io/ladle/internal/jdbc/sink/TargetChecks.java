package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.ReadTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses a load that could leave an existing table wrong, or change another. */
record TargetChecks(Link link, Options options, PlanContext context, Table table, LoadPlan plan) {

  /** Throws, or gives the warnings for a load that may go ahead. */
  List<String> run(StagingLayout layout) throws SQLException {
    List<String> warnings = new ArrayList<>();
    if (!layout.target().transactional()) {
      if (!plan.direct() || context.allowsRejects()) {
        throw StagingLayout.refusal(
            plan,
            "it cannot roll back, which atomic and \"rejects\" both need; move it to a"
                + " transactional storage engine, or set \"commit\": \"direct\" with no \"rejects\"");
      }
      warnings.add("The table cannot roll back, so a failed task may leave some of its rows.");
    }
    if (plan.direct() && plan.mode() != LoadMode.OVERWRITE && isNamedBySource()) {
      warnings.add(
          "The source reads this table too. Unless its tasks share a snapshot, one may read what"
              + " another has loaded; \"commit\": \"atomic\" rules that out.");
    }
    List<String> children = options.get(JdbcSinkKeys.CHILDREN);
    if (plan.direct() && plan.mode().inserts() && !children.isEmpty()) {
      throw context.invalid(
          JdbcSinkKeys.COMMIT.name(),
          "direct tasks land in any order, and %s references this table; use atomic, or a job for each table"
              .formatted(children.get(0)));
    }
    if (plan.mode() != LoadMode.APPEND) {
      checkRowSecurity(link, context, table, plan);
    }
    if (JdbcSinkKeys.empties(options)) {
      checkCascades(link, table, plan, children);
    }
    Optional<ReplacedRange> range = ReplacedRange.of(link, plan.table(), options);
    if (range.isPresent()) {
      range.get().check(layout.load(), context);
    }
    return warnings;
  }

  private boolean isNamedBySource() {
    return (options.get(JdbcSinkKeys.NAMESAKE)
            && ReadTables.shareDatabase(context.inputs(), options))
        || ReadTables.include(context.inputs(), options, link.dialect().syntax(), plan.table());
  }

  static void checkRowSecurity(Link link, Context context, Table table, LoadPlan plan)
      throws SQLException {
    if (!context.allows(Risk.ROW_SECURITY)
        && link.loading().filtersRows(link.connection(), table)) {
      throw StagingLayout.refusal(
          plan,
          "row security may hide some of its rows from this account, and %s would miss those. Use an account that bypasses it; or to change only the rows that this one sees, %s"
              .formatted(Option.spelling(plan.mode()), Risk.ROW_SECURITY.consent()));
    }
  }

  static void checkCascades(Link link, Table table, LoadPlan plan, List<String> emptiedToo)
      throws SQLException {
    List<String> dependents =
        Stream.concat(
                ForeignKey.to(link, plan.table()).stream()
                    .filter(key -> key.cascades() && !key.isLoop())
                    .map(ForeignKey::child),
                link.loading().indirectChildren(link.connection(), table).stream())
            .map(TableName::toString)
            .filter(child -> !emptiedToo.contains(child))
            .distinct()
            .toList();
    if (!dependents.isEmpty()) {
      throw StagingLayout.refusal(
          plan,
          "emptying it would change %s too, through a foreign key's ON DELETE rule; use the mode upsert"
              .formatted(ColumnMatches.listed(dependents, ", ")));
    }
  }
}
