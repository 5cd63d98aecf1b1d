package io.ladle.api.dialect;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A database's own fast way to insert rows. It stores the same values as the bindings do. */
public interface BulkLoader {
  /**
   * Decides how to insert, and changes nothing: planning asks too, before any staging table exists.
   *
   * @throws UnavailableException if this table, server or account does not allow it
   */
  Inserter open(Connection connection, Load load) throws SQLException, UnavailableException;

  /** Inserts on one connection, for one thread at a time. It holds nothing that needs closing. */
  interface Inserter {
    /** What the plan calls it, such as "binary COPY". */
    String name();

    /** Whether its batches may hold rows in the loader's {@link BulkLoader#encoding}. */
    default boolean takesEncoded() {
      return false;
    }

    /**
     * Inserts a few megabytes of rows with one statement, in the connection's transaction. It
     * throws if the server skipped or changed any other than by a trigger, and leaves the
     * connection ready for a rollback whatever it throws. To find a bad row, the engine rolls back
     * and sends fewer.
     *
     * @param batches rows whose columns are the load's fields, in their bindings' types
     * @throws io.ladle.api.data.ValueException if a column cannot hold a value exactly; the message
     *     names the column
     */
    void insert(List<Batch> batches) throws SQLException;

    /**
     * As {@link #insert}, for a database whose triggers can drop rows. The engine calls this one.
     *
     * @return the number of rows that the table took
     */
    default long insertAndCount(List<Batch> batches) throws SQLException {
      insert(batches);
      return batches.stream().mapToLong(Batch::size).sum();
    }

    /**
     * Does the part of {@link #insertAndCount} that needs no connection, while another inserter may
     * be using that. The result holds until this inserter's next call, and the batches last as
     * long.
     */
    default Encoded encode(List<Batch> batches) throws SQLException {
      return () -> insertAndCount(batches);
    }
  }

  /** The form in which a source may give it rows of these columns unparsed, if there is one. */
  default Optional<RowEncoding> encoding(Schema schema) {
    return Optional.empty();
  }

  /** Moves the rows that a batch holds in that {@link #encoding} into the columns' vectors. */
  default void decode(Batch batch) {}

  /** Rows that are ready to be sent. */
  @FunctionalInterface
  interface Encoded {
    /** Does the rest of {@link Inserter#insertAndCount}. */
    long insert() throws SQLException;
  }
}
