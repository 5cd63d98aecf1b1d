package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.api.option.Options;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Writes rows to a table in the connection's transaction, by the fastest way that is open. */
interface Sender {
  /** What the plan calls it. */
  String name();

  /** Writes rows whose columns are the load's fields, and gives the number that were skipped. */
  long send(List<Batch> batches) throws SQLException;

  /** Whether its batches may hold {@linkplain Passage unparsed} rows. */
  default boolean takesEncoded() {
    return false;
  }

  /** The rest of a {@link #send}. */
  @FunctionalInterface
  interface Sending {
    long run() throws SQLException;
  }

  /** Does the part of {@link #send} that needs no connection. It holds until the next call. */
  default Sending encode(List<Batch> batches) throws SQLException {
    return () -> send(batches);
  }

  static Sender of(Link link, Load load, Target target, LoadMode mode, Options options)
      throws SQLException {
    return CheckedSender.around(link, load, unchecked(link, load, target, mode, options));
  }

  private static Sender unchecked(
      Link link, Load load, Target target, LoadMode mode, Options options) throws SQLException {
    if (mode == LoadMode.UPDATE) {
      return new StatementSender("batched updates", link, link.sql().updateRow(load), load, true);
    }
    if (mode == LoadMode.UPSERT) {
      try {
        return new StatementSender(
            "batched upserts",
            link,
            link.sql().upsertRow(load, target),
            load,
            !load.values().isEmpty());
      } catch (UnavailableException e) {
        throw new LadleException(
            "cannot upsert into %s directly: %s; use \"commit\": \"atomic\""
                .formatted(load.table(), e.getMessage()),
            e);
      }
    }
    String name = "batched inserts";
    Optional<BulkLoader> loader = link.loading().bulkLoader();
    if (loader.isPresent() && options.get(JdbcSinkKeys.BULK)) {
      try {
        return new Bulk(loader.get().open(link.connection(), load));
      } catch (UnavailableException e) {
        name += ", because " + e.getMessage();
      }
    }
    return new StatementSender(name, link, link.sql().insertRow(load), load, true);
  }

  /** The database's bulk loader. */
  record Bulk(BulkLoader.Inserter inserter) implements Sender {
    @Override
    public String name() {
      return inserter.name();
    }

    @Override
    public boolean takesEncoded() {
      return inserter.takesEncoded();
    }

    @Override
    public long send(List<Batch> batches) throws SQLException {
      return rows(batches) - inserter.insertAndCount(batches);
    }

    @Override
    public Sending encode(List<Batch> batches) throws SQLException {
      BulkLoader.Encoded encoded = inserter.encode(batches);
      return () -> rows(batches) - encoded.insert();
    }

    private static long rows(List<Batch> batches) {
      return batches.stream().mapToLong(Batch::size).sum();
    }
  }
}
