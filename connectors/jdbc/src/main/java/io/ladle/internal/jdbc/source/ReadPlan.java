package io.ladle.internal.jdbc.source;

import io.ladle.api.dialect.ArrayMapping;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What every task of a {@code jdbc} source needs.
 *
 * @param subject what is read, for messages
 * @param columns the columns that each query selects
 * @param tables the tables that the snapshot guards
 * @param access how a task comes to see the job's snapshot
 * @param changesOnly whether the splits have only what has changed since a mirror's last run
 */
public record ReadPlan(
    String subject, List<Input> columns, List<Table> tables, Access access, boolean changesOnly) {

  /** What a column is selected as. */
  public enum Form {
    CLOSEST,
    TEXT,
    JSON,
    LIST,
    STORED
  }

  /**
   * One column, as a task maps it again.
   *
   * @param column as the catalogue described it
   * @param form what it is selected as
   * @param encoding the true encoding of its stored bytes, if those are selected
   */
  public record Input(SqlColumn column, Form form, @Nullable String encoding) {
    Optional<ColumnMapping> mapping(Dialect dialect, Options options) {
      TypeMapping types = dialect.types();
      return switch (form) {
        case CLOSEST -> types.map(column, options);
        case TEXT -> types.asText(column, options);
        case JSON -> types.asJson(column, options);
        case LIST -> types.asList(column, options).map(ArrayMapping::json);
        case STORED -> types.asStored(column, options);
      };
    }
  }

  /** Where a task gets its connection. */
  public enum Way {
    /** It opens one, and reads the state that it finds. */
    OWN,
    /** It opens one, and joins the client's snapshot. */
    JOIN,
    /** It borrows any of the client's. */
    ANY,
    /** It borrows the client's first. */
    FIRST,
    /** It opens one for the first of its tables, and keeps it for the others. */
    KEPT
  }

  /**
   * How a task comes to see the job's snapshot.
   *
   * @param way where it gets its connection
   * @param token names the snapshot or the pool of connections
   * @param checksum of a table that no snapshot covers, from before the job's began
   */
  public record Access(Way way, String token, @Nullable String checksum) {
    static final Access OWN = new Access(Way.OWN, "", null);
  }
}
