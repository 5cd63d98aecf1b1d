package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Options;
import java.util.Optional;

/**
 * The way that a load takes.
 *
 * @param reason why it takes no quicker one, or nothing to say
 */
record WayChoice(LoadPlan.Way way, String reason) {
  /**
   * Picks the quickest way that is right. It changes nothing.
   *
   * @param table the target, if it exists
   */
  static WayChoice of(Link link, Options options, PlanContext context, Optional<Table> table) {
    if (options.get(JdbcSinkKeys.COMMIT) == JdbcSinkKeys.Commit.DIRECT) {
      return new WayChoice(LoadPlan.Way.DIRECT, "");
    }
    return new WayChoice(LoadPlan.Way.STAGING, "");
  }

  /** As the plan and the report say it. */
  String fact() {
    return way.label() + (reason.isEmpty() ? "" : ", because " + reason);
  }
}
