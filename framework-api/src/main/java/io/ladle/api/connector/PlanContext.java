package io.ladle.api.connector;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.SourceDefinition;
import io.ladle.api.mirror.Extent;
import io.ladle.api.position.Drift;
import io.ladle.api.position.PositionTracker;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** What the engine gives to a source or sink that plans. */
public interface PlanContext extends Context {
  /**
   * The number of splits to make, fewer only if the source cannot be cut that finely: the job's
   * {@code tasks}, or else a number that suits the size and the place where the job runs.
   *
   * @param estimatedBytes a guess at the source's size, or -1 for none
   */
  int tasks(long estimatedBytes);

  /** Whether the job sets {@code tasks}. */
  boolean tasksAreExplicit();

  /**
   * How many tasks can run at once as threads of this process, where they are given this same
   * source or sink; 0 if they run elsewhere.
   */
  default int threads() {
    return 0;
  }

  /** The most connections that the job allows to its source, and to its sink, if it says. */
  default OptionalInt connections() {
    return OptionalInt.empty();
  }

  /** In a preview, the number of rows that will be read at most, from the first splits. */
  OptionalInt rowLimit();

  /**
   * For a source: the columns that the sink {@linkplain Sink#expected expects}, or none. A source
   * whose data has no types or no names, such as text, takes them from here.
   */
  List<Column> expected();

  /**
   * For a source that can choose among types: what the sink {@linkplain Sink#wishes wishes} for
   * some columns, by their names here. The fixed ones are those that it {@linkplain #expected
   * expects}.
   */
  default TypeWishes wishes(Schema read) throws IOException {
    return TypeWishes.NONE.withFixed(expected());
  }

  /**
   * For a source: whether each row replaces the values of a stored row with the same key, so that a
   * value which is left out differs from a NULL.
   */
  default boolean replacesRows() {
    return false;
  }

  /** For a source: whether the keys of a transform or of the sink may name a column. */
  default boolean mentions(String column) {
    return false;
  }

  /** For a source: whether its rows are only compared with those that an earlier run wrote. */
  default boolean compares() {
    return false;
  }

  /** For a source: whether it reads what the job's sink wrote, with that sink's keys. */
  default boolean readsBack() {
    return false;
  }

  /** For a sink: what the source {@linkplain Source#inputs reads}. */
  List<URI> inputs();

  /** For a sink: what its rows {@linkplain Source#coverage stand for}, after the transforms. */
  default Coverage coverage() {
    return Coverage.SELECTED;
  }

  /** For a sink that {@linkplain PositionKeeper#mirrors mirrors}: which rows it is given. */
  default Extent extent() {
    return Extent.ALL;
  }

  /** For a sink: the definition of the source's table, if it has one. Asking costs queries. */
  default Optional<SourceDefinition> definition() throws IOException {
    return Optional.empty();
  }

  /** What has become of the columns, if the source is a table that has a position. */
  default Optional<Drift> drift() {
    return Optional.empty();
  }

  /** The table's position, if the source {@linkplain IncrementalSource#isIncremental has one}. */
  default Optional<PositionTracker> positions() {
    return Optional.empty();
  }

  /** Whether this or any other table of the run has {@linkplain #positions a position}. */
  default boolean movesPositions() {
    return positions().isPresent();
  }

  /** Whether the run is a full refresh, which reads all rows and replaces the target. */
  default boolean refreshes() {
    return false;
  }

  /** For a source of many tables: which of them the run takes, and which have keys of their own. */
  default TableChoice tableChoice() {
    return TableChoice.ALL;
  }

  /** The exception to throw for a fault in a key that only planning can show. */
  InvalidJobException invalid(String key, String message);
}
