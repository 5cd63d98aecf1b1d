package io.ladle.internal.jdbc.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.increment.Sieving;
import io.ladle.internal.jdbc.split.SplitQueries;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one split's queries in one transaction. */
final class JdbcSplitReader implements BatchReader {
  private final JdbcDatabase database;
  private final ReadSessions sessions;
  private final ReadPlan plan;
  private final TaskContext context;
  private final Iterator<String> queries;
  private final Iterator<List<String>> gone;
  private final Map<String, SplitQueries.Sieve> sieves;
  private final List<ColumnMapping> mappings;
  private final Optional<BulkReader> bulk;
  private final Schema schema;
  private final Batch batch;
  private final BatchConverter converter;
  private final Transcoder transcoder;
  private final Loan loan;
  private final JdbcSession session;
  private BulkReader.@Nullable Rows rows;
  private @Nullable Sieving sieve;
  private @Nullable RowEncoding encoding;
  private boolean closed;

  private long position;

  JdbcSplitReader(
      JdbcDatabase database,
      ReadSessions sessions,
      Options options,
      ReadPlan plan,
      Schema schema,
      SplitQueries split,
      TaskContext context)
      throws IOException {
    this.database = database;
    this.sessions = sessions;
    this.plan = plan;
    this.schema = schema;
    this.context = context;
    Dialect dialect = database.dialect();
    queries = split.sql().iterator();
    gone = split.gone().iterator();
    sieves = split.sieves();
    mappings =
        plan.columns().stream()
            .map(input -> input.mapping(dialect, options).orElseThrow())
            .toList();
    bulk = bulkReader(dialect, options);
    List<Column> read = new ArrayList<>();
    for (Column column : schema.columns()) {
      ColumnMapping mapping = mappings.get(read.size());
      read.add(new Column(column.name(), mapping.type(), column.nullable(), column.origin()));
    }
    batch = new Batch(new Schema(read, schema.key()), options.get(JdbcSourceKeys.MAX_VALUE_SIZE));
    converter = new BatchConverter(batch.schema(), schema);
    transcoder = new Transcoder(plan.columns(), batch.schema());
    loan = sessions.borrow(database, plan, context);
    session = loan.session();
  }

  static Optional<BulkReader> bulkReader(Dialect dialect, Options options) {
    return options.get(JdbcSourceKeys.BULK) ? dialect.bulkReader() : Optional.empty();
  }

  @Override
  public void mayEncode(RowEncoding offered) {
    if (sieves.isEmpty()
        && !plan.changesOnly()
        && transcoder.passesAll()
        && converter.passesAll()) {
      encoding = offered;
    }
  }

  @Override
  public @Nullable Batch next() throws IOException {
    while (rows != null || queries.hasNext()) {
      fill();
      countReplaced();
      Batch kept = sieve == null ? batch : sieve.apply(batch);
      if (sieve != null && rows == null) {
        context.warn(
            "rows that are no longer as the run first saw them, and wait for a later run",
            sieve.unmet());
      }
      for (int row = 0; row < kept.size(); row++) {
        kept.setPosition(row, ++position);
      }
      Batch converted = converter.convert(transcoder.apply(kept, context::reject), this::reject);
      if (converted.size() > 0) {
        return converted;
      }
    }
    while (gone.hasNext()) {
      Batch deletes = converter.convert(deletes(), this::reject);
      if (deletes.size() > 0) {
        return deletes;
      }
    }
    return null;
  }

  /** The job never asked for the type that a {@link TypeSurvey} gave, so the way on is another. */
  private void reject(BadRow row) throws IOException {
    Column column = schema.column(schema.names().indexOf(row.column()));
    boolean surveyed =
        column.origin() != null
            && (column.type().isNested() || column.type().kind() == DataType.Kind.DECIMAL);
    context.reject(
        surveyed
            ? row.because(
                "the value does not fit %s, which the column's earlier values gave it; for a type that holds them all, load the whole table with --full-refresh"
                    .formatted(column.type()))
            : row);
  }

  private Batch deletes() {
    int[] places = schema.names().stream().mapToInt(schema.key()::indexOf).toArray();
    batch.clear();
    while (gone.hasNext() && !batch.isFull()) {
      List<String> key = gone.next();
      int row = batch.size();
      for (int column = 0; column < places.length; column++) {
        if (places[column] < 0) {
          batch.vector(column).setNull(row);
        } else {
          TextForm.of(batch.schema().column(column).type())
              .parse(key.get(places[column]), batch.vector(column), row);
        }
      }
      batch.setPosition(row, ++position);
      batch.markDelete(row);
      batch.endRow();
    }
    return batch;
  }

  private void fill() throws IOException {
    batch.clear();
    try {
      if (rows == null) {
        rows = open(queries.next());
      }
      if (!rows.fill()) {
        rows = null;
        requireUnchanged();
      }
    } catch (SQLException e) {
      failIfStopped();
      session.cancel();
      throw database.failure("cannot read " + plan.subject(), e);
    } catch (LadleException e) {
      session.cancel();
      throw new LadleException("cannot read " + plan.subject() + ": " + e.getMessage(), e);
    }
    // A driver may take a cancelled result for a finished one.
    failIfStopped();
  }

  private void countReplaced() {
    for (int i = 0; i < batch.schema().size(); i++) {
      long count = batch.vector(i) instanceof LongVector values ? values.takeReplaced() : 0;
      if (count > 0) {
        context.warn(
            "zero dates in \"" + batch.schema().column(i).name() + "\" that were read as NULL",
            count);
      }
    }
  }

  /** A table that no snapshot covers fits the job's others only if nobody has written it since. */
  private void requireUnchanged() throws SQLException {
    String before = plan.access().checksum();
    if (before == null || queries.hasNext()) {
      return;
    }
    SnapshotSync sync = database.dialect().snapshotSync().orElseThrow();
    if (!sync.checksum(session.connection(), plan.tables().get(0)).equals(Optional.of(before))) {
      throw new LadleException(
          "it was written during the job, and no snapshot covers it, so its rows may not fit those"
              + " of the other tables. Run the job while nobody writes it, give it a job of its own,"
              + " or accept that with \"consistency\": \"per-task\"");
    }
  }

  private void failIfStopped() throws InterruptedIOException {
    if (session.isEnded()) {
      throw new InterruptedIOException("stopped while reading " + plan.subject());
    }
  }

  private BulkReader.Rows open(String sql) throws SQLException {
    Dialect dialect = database.dialect();

    SplitQueries.Sieve rule = sieves.get(sql);
    sieve = rule == null ? null : new Sieving(rule, batch);
    if (bulk.isPresent()) {
      List<SqlColumn> columns = plan.columns().stream().map(ReadPlan.Input::column).toList();
      return encoding == null
          ? bulk.get().open(session.connection(), sql, columns, batch)
          : bulk.get().open(session.connection(), sql, columns, batch, encoding);
    }
    return new ResultRows(
        dialect.connector().stream(session.connection(), sql, batch.schema()), mappings, batch);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      loan.end(rows == null ? null : this::discardSome);
      if (rows == null && !queries.hasNext()) {
        sessions.noteRead(plan);
      }
    }
  }

  private boolean discardSome() throws SQLException {
    batch.clear();
    return Objects.requireNonNull(rows).fill();
  }
}
