package io.ladle.internal.jdbc.source;

import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What every task of a {@code jdbc} source needs.
 *
 * @param subject what is read, for messages
 * @param columns the columns that each query selects
 * @param tables the tables that the snapshot guards
 * @param snapshot the token of the snapshot to join, if there is one
 */
public record ReadPlan(
    String subject, List<Input> columns, List<Table> tables, @Nullable String snapshot) {

  /**
   * One column, as a task maps it again.
   *
   * @param column as the catalogue described it
   * @param asText whether it is read as the database's own text
   */
  public record Input(SqlColumn column, boolean asText) {
    Optional<ColumnMapping> mapping(Dialect dialect, Options options) {
      return asText
          ? dialect.types().asText(column, options)
          : dialect.types().map(column, options);
    }
  }

  /** Starts a session's transaction, in the snapshot if there is one. */
  void beginReading(Session session, Dialect dialect) throws SQLException {
    session.beginReading();
    if (snapshot != null) {
      dialect.snapshots().orElseThrow().join(session.connection(), snapshot, tables);
    }
  }
}
