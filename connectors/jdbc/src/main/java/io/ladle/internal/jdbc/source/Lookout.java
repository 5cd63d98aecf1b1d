package io.ladle.internal.jdbc.source;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.increment.Peak;
import io.ladle.internal.jdbc.increment.Writers;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a job with cursors learns before it takes its snapshot.
 *
 * @param peaks the highest value of each table, or of the query
 * @param writers the transactions that were open after that
 */
record Lookout(Map<Optional<Table>, Peak> peaks, Optional<Writers> writers) {
  static final Lookout NONE = new Lookout(Map.of(), Optional.empty());

  static Lookout take(
      JdbcDatabase database,
      JdbcSession session,
      Map<Optional<Table>, Options> sources,
      PlanContext context)
      throws SQLException {
    Map<Optional<Table>, Peak> peaks = new LinkedHashMap<>();
    for (Map.Entry<Optional<Table>, Options> source : sources.entrySet()) {
      Optional<Table> table = source.getKey();
      try {
        if (source.getValue().has(IncrementKeys.GROUP)) {
          peaks.put(
              table, peak(new ReadSubject(database, source.getValue(), table, context), session));
        }
      } catch (InvalidJobException refused) {
        throw sources.size() == 1
            ? refused
            : new InvalidJobException(
                refused.problems().get(0).path(),
                "table " + table.orElseThrow().name() + ": " + refused.problems().get(0).message());
      }
    }
    if (peaks.isEmpty()) {
      return NONE;
    }
    List<Table> tables = peaks.keySet().stream().flatMap(Optional::stream).toList();
    return new Lookout(
        peaks,
        Optional.of(
            Writers.await(
                database.dialect(), session.connection(), tables, context.rowLimit().isEmpty())));
  }

  private static Peak peak(ReadSubject subject, JdbcSession session) throws SQLException {
    JdbcDatabase database = subject.database();
    SelectedColumns columns = subject.columns(session);
    return new Peak(
        subject.selection(columns, new Snapshot.Absent(session, "")),
        columns.cursor(),
        field -> database.dialect().increments().sortsByPrefix(columns.described(field)),
        new Scans(database.dialect(), subject.options(), session).plain(),
        error -> database.failure("cannot compare the values of the cursor", error),
        subject.context());
  }
}
