package io.ladle.internal.jdbc.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.internal.jdbc.ReadTables;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The columns of a table that a mirror with no position has written, as the {@link RunTable}
 * remembers them. They tell a column that the source has dropped from one that is the target's own.
 */
final class WrittenColumns {
  private final Link link;
  private final RunTable runs;
  private final String source;
  private final Set<String> ids;

  /**
   * Reads them.
   *
   * @param source as {@link #sourceOf} gives it
   */
  WrittenColumns(Link link, TableName table, String source) throws SQLException {
    this.link = link;
    this.source = source;
    runs = new RunTable(link, table);
    runs.checkUsable();
    ids = runs.exists() ? runs.ids(RunTable.Entry.COLUMN, source) : Set.of();
  }

  /**
   * What stands for a mirror's source, or the empty text if its columns are not to be remembered.
   * They are those of a database's table. A position has its own list, and an account that stages
   * in its session has no table of runs.
   */
  static String sourceOf(PlanContext context, Schema input, LoadPlan.Way way) {
    boolean ofTable =
        ReadTables.areInDatabase(context.inputs())
            && (context.coverage() == Coverage.WHOLE || !input.key().isEmpty());
    return ofTable && context.positions().isEmpty() && way == LoadPlan.Way.STAGING
        ? hash(context.inputs().toString()).substring(0, 16)
        : "";
  }

  boolean contains(String column) {
    return ids.contains(id(column));
  }

  /** In the load's transaction: empties those that it lacks, and remembers its own. */
  void update(StagingLayout layout, MirrorScope scope) throws SQLException {
    List<String> loaded = layout.load().fields().stream().map(Load.Field::name).toList();
    Set<String> now = new HashSet<>();
    for (TargetColumn column : layout.target().columns()) {
      if (loaded.contains(column.name())) {
        now.add(id(column.name()));
      } else if (contains(column.name()) && column.fill() != TargetColumn.Fill.GENERATED) {
        // It stays on the list, since new rows may get a default there.
        now.add(id(column.name()));
        link.execute(
            "UPDATE %1$s SET %2$s = NULL WHERE %2$s IS NOT NULL AND %3$s"
                .formatted(
                    link.quote(layout.load().table()), link.quote(column.name()), scope.sql()));
      }
    }
    for (String id : Sets.difference(ids, now)) {
      runs.remove(id, RunTable.Entry.COLUMN);
    }
    for (String id : Sets.difference(now, ids)) {
      runs.add(id, RunTable.Entry.COLUMN, source);
    }
  }

  private String id(String column) {
    return hash(runs.turn() + source + column).substring(0, 32);
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
