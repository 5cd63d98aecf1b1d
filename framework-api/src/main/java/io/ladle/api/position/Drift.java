package io.ladle.api.position;

import io.ladle.api.data.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * How a table's columns differ from those that the run before had. The engine keeps them in the
 * position, gives a dropped column NULL, and stops the run at a change that would leave old rows
 * wrong.
 */
public interface Drift {

  /**
   * For a source, after {@link PositionTracker#start}: those of its columns that the rows in the
   * target were delivered without.
   */
  List<String> added(Schema read);

  /**
   * For a source that is to give all rows again: has them replace the stored ones, but for their
   * values in dropped columns.
   *
   * @param identity by which a sink that only adds rows is to match them for once: columns with no
   *     NULL in which no two rows are equal, or none if there are no such
   * @return false if that cannot be done safely
   */
  boolean refill(Schema read, List<String> identity) throws IOException;

  /** For a sink: the input's columns whose type has changed, or that have come to allow NULL. */
  Set<String> changed();

  /** For a sink: the input's columns that the source no longer has, and that hold only NULL. */
  Set<String> dropped();
}
