package io.ladle.api.dialect;

import io.ladle.api.Pluggable;
import java.util.List;
import java.util.Optional;

/** Makes dialects for the URLs that no {@link Dialect} handles. No other job loads its plugin. */
public interface DialectFactory extends Pluggable {

  /**
   * A dialect for one URL, if it has one. It connects to nothing. The dialect serves one job, and
   * may learn its database's ways from the first connection that it opens.
   */
  Optional<Dialect> dialectOf(String url);

  /** A sentence for each thing that keeps it from making a dialect, such as a broken driver. */
  default List<String> faults() {
    return List.of();
  }
}
