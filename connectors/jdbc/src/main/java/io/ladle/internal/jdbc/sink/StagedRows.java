package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Lists;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReaders;
import io.ladle.api.dialect.Load;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The staged rows of the winning attempts, and the statements that apply them to the target. */
final class StagedRows {
  /** Well within what any database allows in an IN list. */
  private static final int LIST_LENGTH = 500;

  /** Bounds on the work for rows that reference later rows of their own load. */
  private static final int MOST_WAITING = 10_000;

  private static final int MOST_ROUNDS = 32;

  private record Refusal(int task, long row, String reason) {}

  private final Link link;

  private final Load load;
  private final Changes changes;

  private final List<LoadReceipt> receipts;
  private final Staging staging;
  private final String attempt;
  private final String position;
  private Load written;
  private final KeyCollisions collisions;
  private final long[] skippedByTask;
  private long skipped;
  private long deletes;
  private boolean keepsBadKeys;
  private Optional<ReplacedRange> range = Optional.empty();

  StagedRows(
      Link link, StagingLayout layout, Changes changes, List<LoadReceipt> receipts, String runId)
      throws SQLException {
    this.link = link;
    this.changes = changes;
    this.receipts = receipts;
    load = layout.load();
    written = load;
    staging = Staging.of(link, layout, runId);
    attempt = link.quote(staging.attempt());
    position = link.quote(staging.position());
    collisions = new KeyCollisions(link, load, staging, winners());
    skippedByTask = new long[receipts.size()];
  }

  /** Leaves some fields out of the statements that apply the rows, for {@link #fillIn} to write. */
  void holdBack(List<Load.Field> fields) {
    List<Load.Field> rest = load.fields().stream().filter(f -> !fields.contains(f)).toList();
    written = new Load(load.table(), false, rest, load.key());
  }

  /** Makes the rows outside a range bad ones. */
  void confine(ReplacedRange replaced) {
    range = Optional.of(replaced);
  }

  private List<KeyCollisions.Row> strays() throws SQLException {
    return range.isEmpty() ? List.of() : range.get().strays(staging, winners());
  }

  /** Updates the rows that were applied. */
  void fillIn(Load update) throws SQLException {
    for (String query : changes.rounds(update, staging, winners())) {
      changes.update(update, staging, query);
    }
  }

  /** Applies them all at once. */
  void apply() throws SQLException {
    if (collisions.exist()) {
      // As a row's fault, it leads to a try that sifts.
      throw new SQLException(collisions.reason(), "23000");
    }
    if (!strays().isEmpty()) {
      throw new SQLException(ReplacedRange.STRAY, "23000");
    }
    changes.check(staging, winners());
    Changes.Effect effect = changes.apply(written, staging, winners(), winners(), expected());
    skipped = effect.skipped();
    if (!effect.counted()) {
      checkCount();
    }
  }

  /** The number of applied rows that changed nothing in the target. */
  long skipped() {
    return skipped;
  }

  /**
   * Each task's share of the skipped rows, or none if that cannot be told. One statement counts
   * only their total, so they are looked for as the staged rows that the target lacks.
   *
   * @param key the fields by which a row is found in the target, or none
   */
  List<Long> skippedByTask(List<Load.Field> key) throws SQLException {
    if (LongStream.of(skippedByTask).sum() == skipped) {
      return LongStream.of(skippedByTask).boxed().toList();
    }
    if (receipts.size() == 1) {
      return List.of(skipped);
    }
    if (skipped == expected() && deletes == 0) {
      return receipts.stream().map(LoadReceipt::rows).toList();
    }
    Map<Long, Long> lacking =
        key.isEmpty()
            ? Map.of()
            : changes.lacking(new Load(load.table(), false, key, key), staging, winners());
    List<Long> shares = receipts.stream().map(one -> lacking.getOrDefault(one.mark(), 0L)).toList();
    return shares.stream().mapToLong(Long::longValue).sum() == skipped ? shares : List.of();
  }

  /** A query for the fields of all the rows. */
  String query() {
    return query(link.sql().names(load.fields()));
  }

  /** A query for some values of all the rows. */
  String query(String values) {
    return select(values, winners());
  }

  /** The condition that a row has the key of the target's row {@code t}. */
  String hasKey() {
    return matches(winners());
  }

  /** For a mirror of all rows: has the key of a row that is set aside stay, marked as a delete. */
  void keepBadKeys() {
    keepsBadKeys = true;
  }

  boolean hasDeletes() {
    return deletes > 0;
  }

  /** The condition that a delete has the key of {@code t}. */
  String deletesKey() {
    return matches(marked(LoadReceipt::ofDeletes));
  }

  private String matches(String condition) {
    return "EXISTS (SELECT 1 FROM %s s WHERE (%s) AND %s)"
        .formatted(link.quote(staging.load().table()), condition, link.sql().keysMatch(load));
  }

  /** For a mirror, first of all: tells the deletes from the rows, and checks that none is lost. */
  long countDeletes() throws SQLException {
    deletes = link.numbers(select("COUNT(*)", marked(LoadReceipt::ofDeletes)))[0];
    checkCount();
    return deletes;
  }

  /** Outside a transaction: makes {@link #hasKey} quick. */
  void prepareToMatch() throws SQLException {
    if (!load.key().isEmpty() && expected() > 0) {
      tryToRun(link.sql().prepareToMatch(staging.load(), load.key()));
    }
  }

  /**
   * Applies them in the input's order, and sets aside those that the target refuses.
   *
   * @param putsOff whether a refused row is tried again after the later ones
   */
  void sift(PublishContext context, boolean putsOff) throws IOException, SQLException {
    checkCount();
    rejectAll(collisions::first, collisions.reason(), context);
    rejectAll(this::strays, ReplacedRange.STRAY, context);
    changes.check(staging, winners());
    List<Refusal> waiting = new ArrayList<>();
    for (int task = 0; task < receipts.size(); task++) {
      if (receipts.get(task).rows() > 0) {
        sift(task, waiting, putsOff ? MOST_WAITING : 0, context);
      }
    }
    for (Refusal refusal : retry(waiting)) {
      reject(refusal, context);
    }
  }

  /** Sets aside the rows that a search finds, until it finds none. */
  private void rejectAll(
      ChunkLoader.Work<List<KeyCollisions.Row>> search, String reason, PublishContext context)
      throws IOException, SQLException {
    List<Long> marks = receipts.stream().map(LoadReceipt::mark).toList();
    for (List<KeyCollisions.Row> rows = search.run(); !rows.isEmpty(); rows = search.run()) {
      for (KeyCollisions.Row row : rows) {
        Refusal refusal = new Refusal(marks.indexOf(row.mark()), row.position(), reason);
        reject(refusal, context);
        remove(between(refusal.task(), refusal.row(), refusal.row()), refusal.task());
      }
    }
  }

  private void remove(String row, int task) throws SQLException {
    String table = link.quote(staging.load().table());
    if (keepsBadKeys) {
      long mark = LoadReceipt.ofDeletes(receipts.get(task).mark());
      deletes +=
          link.execute("UPDATE %s SET %s = %s WHERE %s".formatted(table, attempt, mark, row));
    } else {
      link.execute("DELETE FROM " + table + " WHERE " + row);
    }
  }

  /** Outside a transaction: makes {@link #sift} quick. */
  void index() throws SQLException {
    tryToRun(link.sql().createStagingIndex(staging.load()));
  }

  private void tryToRun(Optional<String> indexing) throws SQLException {
    try {
      link.executeAll(indexing.stream().toList());
      link.connection().commit();
    } catch (SQLException e) {
      // An earlier try at publishing may have made it, and the search is right without it.
      if (!link.recover()) {
        throw e;
      }
    }
  }

  private void sift(int task, List<Refusal> waiting, int room, PublishContext context)
      throws IOException, SQLException {
    String own = attempt + " = " + receipts.get(task).mark();
    long[] bounds = link.numbers(select("MIN(%1$s), MAX(%1$s)".formatted(position), own));
    RowSearch.Rows rows =
        new RowSearch.Rows() {
          @Override
          public void write(long first, long last) throws SQLException {
            apply(task, first, last);
          }

          @Override
          public void refuse(long row, String reason) throws IOException, SQLException {
            Refusal refusal = new Refusal(task, row, reason);
            if (waiting.size() < room) {
              waiting.add(refusal);
            } else {
              reject(refusal, context);
            }
          }
        };
    new RowSearch(link).write(rows, bounds[0], bounds[1]);
  }

  /**
   * Tries rows again that may have lacked only a later row of the load, backwards and forwards in
   * turn, and gives those that are still refused, in the input's order.
   */
  private List<Refusal> retry(List<Refusal> refusals) throws SQLException {
    List<Refusal> waiting = refusals;
    for (int round = 0, before = -1; round < MOST_ROUNDS && waiting.size() != before; round++) {
      before = waiting.size();
      List<Refusal> still = new ArrayList<>();
      for (Refusal old : Lists.reverse(waiting)) {
        new RowSearch(link)
            .attempt(() -> apply(old.task(), old.row(), old.row()))
            .ifPresent(reason -> still.add(new Refusal(old.task(), old.row(), reason)));
      }
      waiting = still;
    }
    return waiting.stream()
        .sorted(Comparator.comparingInt(Refusal::task).thenComparingLong(Refusal::row))
        .toList();
  }

  private void reject(Refusal refusal, PublishContext context) throws IOException, SQLException {
    String row = between(refusal.task(), refusal.row(), refusal.row());
    context.reject(
        refusal.task(),
        new BadRow(refusal.row(), null, refusal.reason(), text(row, refusal.reason())));
    if (!written.equals(load)) {
      // Or else it would fill in the row that it clashed with.
      remove(row, refusal.task());
    }
  }

  private String between(int task, long first, long last) {
    return "%s = %s AND %s BETWEEN %s AND %s"
        .formatted(attempt, receipts.get(task).mark(), position, first, last);
  }

  private void apply(int task, long first, long last) throws SQLException {
    String condition = between(task, first, last);
    long rows = link.numbers(select("COUNT(*)", condition))[0];
    long unchanged = changes.apply(written, staging, winners(), condition, rows).skipped();
    skippedByTask[task] += unchanged;
    skipped += unchanged;
  }

  private void checkCount() throws SQLException {
    long found = link.numbers(select("COUNT(*)", winners()))[0];
    if (found != expected()) {
      throw StagingLayout.setback(
          load.table(),
          "the tasks staged %s rows, but %s holds %s of theirs, as after a crash of the server; run the job again"
              .formatted(expected(), staging.load().table(), found));
    }
  }

  private long expected() {
    return receipts.stream().mapToLong(LoadReceipt::rows).sum() - deletes;
  }

  private String winners() {
    return marked(mark -> mark);
  }

  private String marked(LongUnaryOperator kind) {
    List<String> marks =
        receipts.stream().map(receipt -> Long.toString(kind.applyAsLong(receipt.mark()))).toList();
    return Lists.partition(marks, LIST_LENGTH).stream()
        .map(some -> attempt + " IN (" + String.join(", ", some) + ")")
        .collect(Collectors.joining(" OR "));
  }

  private String select(String what, String condition) {
    return staging.select(link, what, condition);
  }

  /** A staged row's values, in the database's own text. */
  private String text(String condition, String reason) throws SQLException {
    List<ColumnMapping> mappings = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    StringJoiner expressions = new StringJoiner(", ");
    for (Load.Field field : load.fields()) {
      ColumnMapping mapping =
          link.dialect()
              .types()
              .asText(field.column().column(), Options.of(Map.of()))
              .orElse(ColumnMapping.of(DataType.STRING, ColumnReaders.strings()));
      mappings.add(mapping);
      columns.add(new Column(field.name(), mapping.type()));
      expressions.add(mapping.select().apply(link.quote(field.name())));
    }
    Batch batch = new Batch(new Schema(columns, List.of()), Long.MAX_VALUE);
    try (Statement statement = link.connection().createStatement();
        ResultSet row = statement.executeQuery(select(expressions.toString(), condition))) {
      if (!row.next()) {
        throw new LadleException(
            "cannot load " + load.table() + ", even with no rows to write: " + reason);
      }
      for (int i = 0; i < mappings.size(); i++) {
        mappings.get(i).reader().read(row, i + 1, batch.vector(i), 0);
      }
    }
    return batch.text(0);
  }
}
