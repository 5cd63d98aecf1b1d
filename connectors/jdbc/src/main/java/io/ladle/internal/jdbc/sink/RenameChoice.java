package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.RunIds;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.ReadTables;
import io.ladle.internal.jdbc.TableNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Improves on a way that would serve a job in one process, if its tables can be renamed. */
final class RenameChoice {
  private RenameChoice() {}

  /**
   * For a job's only table.
   *
   * @param table the target, if it exists
   */
  static WayChoice forOne(
      Link link,
      Options options,
      PlanContext context,
      Schema input,
      Optional<Table> table,
      WayChoice other)
      throws SQLException {
    Renaming renaming = link.loading().renaming().orElse(null);
    if (renaming == null
        || options.has(JdbcSinkKeys.BEFORE)
        || (options.has(JdbcSinkKeys.AFTER) && !(renaming instanceof Renaming.Transactional))) {
      return other;
    }
    Optional<String> obstacle;
    if (table.isEmpty()) {
      obstacle = obstacle(context, options.has(JdbcSinkKeys.KEY) || !input.key().isEmpty());
      if (obstacle.isEmpty()) {
        TableName name =
            link.resolve(new TableNames(link.dialect()).parse(options.get(JdbcSinkKeys.TABLE)));
        TableName hidden = Staging.name(link, name, context.runId());
        obstacle = renaming.obstacleToCreate(link.connection(), hidden, name);
      }
    } else if (options.get(JdbcSinkKeys.MODE) == LoadMode.OVERWRITE
        && renaming instanceof Renaming.Transactional replacing) {
      obstacle =
          ReadTables.shareDatabase(context.inputs(), options)
              ? Optional.of("the source's snapshot is in the same database")
              : obstacle(context, !table.get().primaryKey().isEmpty());
      if (obstacle.isEmpty()) {
        obstacle = replacing.obstacleToReplace(link.connection(), table.get().name());
      }
    } else {
      return other;
    }
    return choose(renaming, obstacle, other);
  }

  /** For many tables, which must all be new. {@link #confirm} has the last word. */
  static WayChoice forAll(Link link, List<TableName> absent, WayChoice other) throws SQLException {
    if (!(link.loading().renaming().orElse(null) instanceof Renaming.Transactional renaming)) {
      return other;
    }
    TableName any = absent.get(0);
    return choose(renaming, renaming.obstacleToCreate(link.connection(), any, any), other);
  }

  /**
   * For {@code "create": "full"} where DDL commits by itself. Only hidden tables can then get their
   * indexes after their rows. {@link #confirm} has the last word.
   */
  static WayChoice toComplete(Link link, Map<TableName, Options> targets) throws SQLException {
    if (!(link.loading().renaming().orElse(null) instanceof Renaming.Together renaming)) {
      return new WayChoice(
          LoadPlan.Way.STAGING, "this database cannot make indexes in a transaction");
    }
    for (Map.Entry<TableName, Options> target : targets.entrySet()) {
      Options options = target.getValue();
      LoadMode mode = options.get(JdbcSinkKeys.MODE);
      if (link.find(target.getKey()).isPresent()) {
        return new WayChoice(LoadPlan.Way.STAGING, target.getKey() + " exists");
      } else if (options.has(JdbcSinkKeys.BEFORE) || options.has(JdbcSinkKeys.AFTER)) {
        return new WayChoice(LoadPlan.Way.STAGING, "a statement must run in the rows' transaction");
      } else if (mode.isKeyed() && mode != LoadMode.MIRROR) {
        // A mirror's rows repeat no key, and so have nothing to match in a new table.
        return new WayChoice(LoadPlan.Way.STAGING, WayChoice.KEYED);
      }
    }
    TableName any = targets.keySet().iterator().next();
    return choose(
        renaming,
        renaming.obstacleToCreate(link.connection(), Staging.name(link, any, RunIds.next()), any),
        new WayChoice(LoadPlan.Way.STAGING, ""));
  }

  /** For one of many tables. It goes by what they all share, since they must take the same way. */
  static WayChoice confirm(WayChoice choice, PlanContext context, Optional<Table> table) {
    if (choice.way() != LoadPlan.Way.RENAME && choice.way() != LoadPlan.Way.RECORDED_RENAME) {
      return choice;
    }
    Optional<String> obstacle = obstacle(context, true);
    if (obstacle.isEmpty() && table.isPresent()) {
      throw new LadleException(
          table.get().name() + " was made while the job was planned; run the job again");
    }
    LoadPlan.Way other =
        choice.way() == LoadPlan.Way.RENAME ? LoadPlan.Way.ONE_TRANSACTION : LoadPlan.Way.STAGING;
    return obstacle.map(why -> new WayChoice(other, why)).orElse(choice);
  }

  private static Optional<String> obstacle(PlanContext context, boolean keyed) {
    if (context.movesPositions()) {
      return Optional.of("a position must move with the rows");
    }
    return keyed && context.allowsRejects()
        ? Optional.of("\"rejects\" needs keys checked in the input's order")
        : Optional.empty();
  }

  private static WayChoice choose(Renaming renaming, Optional<String> obstacle, WayChoice other) {
    if (obstacle.isPresent()) {
      return other.reason().isEmpty() ? new WayChoice(other.way(), obstacle.get()) : other;
    }
    boolean transactional = renaming instanceof Renaming.Transactional;
    return new WayChoice(transactional ? LoadPlan.Way.RENAME : LoadPlan.Way.RECORDED_RENAME, "");
  }
}
