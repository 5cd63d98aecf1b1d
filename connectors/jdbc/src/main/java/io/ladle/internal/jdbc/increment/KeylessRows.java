package io.ladle.internal.jdbc.increment;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds again the rows that an append remembers, where they have no key. A fingerprint of the whole
 * row fails after an update, or if a query selects {@code now()}. So the position also has each
 * row's {@linkplain Fingerprints#mark mark}: if no row of a value is as it was, and their number is
 * the same, they are the delivered ones.
 */
final class KeylessRows {
  private final Fingerprints stored;
  private final Fingerprints delivered;
  private final Set<Long> recognised = new HashSet<>();
  private final Multiset<Long> changed = HashMultiset.create();
  private boolean ambiguous;

  KeylessRows(Schema schema, Start start, List<String> cursor) {
    stored = new Fingerprints(schema, start.identity(), cursor, start.seen());
    delivered = new Fingerprints(schema, start.identity(), cursor, "");
  }

  /** Takes rows from the ranges that the position remembers. */
  void add(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      long mark = stored.mark(batch, row);
      if (stored.takeExactly(batch, row)) {
        delivered.add(batch, row);
        recognised.add(mark);
      } else if (stored.countMarks(mark) > 0) {
        changed.add(mark);
      }
    }
  }

  /** Ends the reading, and gives the rows that were delivered, as they can be known now. */
  Fingerprints finish() {
    for (long mark : changed.elementSet()) {
      if (recognised.add(mark)) {
        ambiguous |= changed.count(mark) != stored.countMarks(mark);
        delivered.addMarks(mark, changed.count(mark));
      }
    }
    recognised.forEach(stored::removeMarks);
    return delivered;
  }

  /** Whether all rows of some value have changed, and their number too. */
  boolean isAmbiguous() {
    return ambiguous;
  }

  /** Whether rows with a mark were delivered. */
  boolean hasDelivered(long mark) {
    return recognised.contains(mark);
  }

  /** What the position remembers, and the source did not show. */
  Fingerprints absent() {
    return stored;
  }
}
