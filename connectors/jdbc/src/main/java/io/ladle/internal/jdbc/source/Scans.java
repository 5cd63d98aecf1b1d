package io.ladle.internal.jdbc.source;

import io.ladle.api.data.Batch;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.increment.Scan;
import io.ladle.internal.jdbc.split.SqlField;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs the queries with which planning looks at the rows. */
record Scans(Dialect dialect, Options options, JdbcSession session) {

  /** A scan of any values. */
  Scan plain() {
    return (sql, fields, each) -> {
      Batch batch = batch(fields);
      ResultRows rows =
          new ResultRows(
              dialect.connector().stream(session.connection(), sql, batch.schema()),
              fields.stream().map(SqlField::mapping).toList(),
              batch);
      drain(rows, batch, each);
    };
  }

  /** A scan of some of the selected columns, by the bulk reader if there is one. */
  Scan bulk(SelectedColumns columns) {
    Optional<BulkReader> bulk = JdbcSplitReader.bulkReader(dialect, options);
    if (bulk.isEmpty()) {
      return plain();
    }
    return (sql, fields, each) -> {
      List<SqlColumn> described = fields.stream().map(columns::described).toList();
      Batch batch = batch(fields);
      drain(bulk.get().open(session.connection(), sql, described, batch), batch, each);
    };
  }

  private Batch batch(List<SqlField> fields) {
    return new Batch(SqlField.schema(fields), options.get(JdbcSourceKeys.MAX_VALUE_SIZE));
  }

  private static void drain(BulkReader.Rows rows, Batch batch, Consumer<Batch> each)
      throws SQLException {
    for (boolean more = true; more; ) {
      batch.clear();
      more = rows.fill();
      each.accept(batch);
    }
  }
}
